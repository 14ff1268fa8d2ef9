import os
import sys

import pytest
import typer
from typer.testing import CliRunner

from shufflelab.cli.toric import toric
from shufflelab.common.errors import InputError
from shufflelab.toric import slides

TEXT = "".join(f"{' '.join(sentence)}\n" for sentence in slides.SENTENCES)


@pytest.fixture
def command(tmp_path, monkeypatch):
    """The command in this process, on a text and further arguments."""
    monkeypatch.chdir(tmp_path)
    app = typer.Typer()
    app.command()(toric)

    def run(text, *arguments):
        (tmp_path / "text.txt").write_bytes(text if isinstance(text, bytes) else text.encode())
        result = CliRunner().invoke(app, ["text.txt", *arguments], catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result

    return run


def new_sentences(output):
    rows = (line.split("\t") for line in output.splitlines() if "\t" in line)
    return {sentence: float(share) for share, sentence in rows}


def test_the_seed_alone_decides_the_output(command, shufflelab):
    output = command(TEXT).stdout
    assert "10 [0 ]1 is ]2 ." in output.splitlines()
    assert new_sentences(output)["I am walking ."] == pytest.approx(0.045, abs=0.02)
    assert command(TEXT, "--seed", "1").stdout != output
    assert (
        shufflelab("toric", "text.txt", env=os.environ | {"PYTHONHASHSEED": "7"}).stdout == output
    )


def test_a_saved_grammar_gives_the_same_sentences(command):
    learned = command(TEXT, "--save-grammar", "g.txt").stdout
    assert command(TEXT, "--grammar", "g.txt").stdout == learned.replace("learned", "given")


def test_only_an_unedited_saved_grammar_is_replaced(command, tmp_path):
    path, save = tmp_path / "g.txt", ("--save-grammar", "g.txt")
    command("a b", *save)
    command("c d", *save, "--rules")
    assert path.read_text().endswith("\nS -> c d [1]\n")
    for content in (path.read_bytes() + b"S -> mine\n", b"1 [0 mine\n", b"\xff\xfe"):
        path.write_bytes(content)
        with pytest.raises(InputError, match="--overwrite"):
            command("e f", *save)
        assert path.read_bytes() == content
    command("e f", *save, "--overwrite")
    assert path.read_text().endswith("\n1 [0 e f\n")
    with pytest.raises(InputError, match="holds the sentences"):
        command("e f", "--save-grammar", "text.txt", "--overwrite")
    path.write_text(path.read_text().replace("format 1", "format 2"))
    with pytest.raises(InputError, match="later shufflelab"):
        command("e f", "--grammar", "g.txt")


def test_parsing(command, tmp_path):
    (tmp_path / "g.txt").write_text("S -> NP runs | NP VP\nNP -> Ann | Bob")
    result = command("Ann runs\nruns Ann\nEve runs", "--grammar", "g.txt", "--parse", "text.txt")
    assert result.stdout.splitlines() == [
        "# 3 sentences: 1 parsed, 1 with an unknown word, 1 with no parse",
        "-1.38629\tAnn runs\t(S (NP Ann) runs)",
        "-inf\truns Ann\tno parse",
        "-inf\tEve runs\tunknown word: Eve",
    ]
    assert "no rule for VP" in result.stderr


@pytest.mark.slow
def test_a_paragraph_is_noticed_and_can_be_split(command):
    typed = TEXT.replace(" .", ".").replace(" ,", ",")
    assert "--running-text" in command(typed.replace("\n", " ")).stderr
    assert "--running-text" not in command("Dr. Who is here.\nIt is 3.5 m. long... or so.").stderr
    pytest.importorskip("sacremoses")
    wrapped = typed.replace("\n", " ").replace("clever ", "clever\r\n")
    result = command(wrapped, "--running-text", "en")
    assert (result.stdout, result.stderr) == (command(TEXT).stdout, "")
    german = command(
        "Titel\n\n„Der Hund schläft.“ Dr. Müller kommt.", "--running-text", "de"
    ).stdout
    assert {"1 [0 Titel", "1 [0 „ Der Hund schläft . “", "1 [0 \\Dr. Müller kommt ."} <= {
        *german.splitlines()
    }
    with pytest.raises(InputError, match="language code"):
        command(TEXT, "--running-text", "English")


def test_running_text_names_its_extra(command, monkeypatch):
    monkeypatch.setitem(sys.modules, "sacremoses", None)
    with pytest.raises(InputError, match=r"shufflelab\[text\]"):
        command(TEXT, "--running-text", "en")


@pytest.mark.parametrize(
    ("typed", "arguments"),
    [
        (TEXT.replace(" .", ".").replace(" ,", ","), []),
        ("\ufeff\n" + TEXT.replace("\n", " \r\n\r\n").replace(" is", "\u00a0\tis"), []),
        (TEXT.encode("utf-16"), ["--encoding", "utf-16"]),
    ],
    ids=["punctuation", "white space", "encoding"],
)
def test_as_people_save_it(command, typed, arguments):
    assert command(typed, *arguments).stdout == command(TEXT).stdout


def test_sentences_without_a_full_stop(command):
    assert "I am walking" in new_sentences(command(TEXT.replace(" .", "")).stdout)


def test_words_that_look_like_brackets(command):
    text = TEXT.replace("Paul", "]1").replace("walking", "[0").replace("car", "\\]2")
    learned = command(text, "--save-grammar", "g.txt").stdout
    assert {"I am [0 .", "]1 is laughing .", "He is driving a \\]2 ."} <= {*new_sentences(learned)}
    assert new_sentences(command(text, "--grammar", "g.txt").stdout) == new_sentences(learned)


def test_top(command):
    everything = list(new_sentences(command(TEXT).stdout))
    assert list(new_sentences(command(TEXT, "--top", "3").stdout)) == everything[:3]


def test_an_unbalanced_grammar_needs_its_flag(command, tmp_path):
    (tmp_path / "g.txt").write_text("1 [0 ]1 runs\n1 [0 ]1 sleeps\n1 [1 Ann\n2 [1 Bob\n")
    text = "Ann runs\nBob sleeps\nRain falls\n"
    with pytest.raises(InputError, match=r"g\.txt, line 3: the grammar is unbalanced"):
        command(text, "--grammar", "g.txt")
    result = command(text, "--grammar", "g.txt", "--unbalanced")
    assert new_sentences(result.stdout).keys() == {"Ann sleeps", "Bob runs"}
    assert "does not parse 1 of the sentences" in result.stderr


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n \n", "is empty"),
        ("Fine .\n\n" + "word " * 101, "line 3: 101 words are over the limit of 100"),
        ("Fine .\nCafé .".encode("cp1252"), "line 2: .*--encoding"),
        ("Fine .\n\x1b[32mGreen .", "line 2: there is a control character"),
    ],
    ids=["empty", "long", "encoding", "colour"],
)
def test_bad_text(command, text, message):
    with pytest.raises(InputError, match=message):
        command(text)
