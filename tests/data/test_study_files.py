"""Study files as people type them, and changes to them from the command line."""

import pytest

from shufflelab.common.errors import InputError
from shufflelab.pipeline.study_files import load_study
from shufflelab.pipeline.study_yaml import read_yaml

STUDY = "corpus: {kind: uniform, alphabet: abcd}\nlearners: [{name: greedy}]\n"
ALIASES = "a0: &a0 [x]\n" + "".join(
    f"a{i + 1}: &a{i + 1} [{', '.join([f'*a{i}'] * 9)}]\n" for i in range(9)
)


@pytest.fixture
def load(tmp_path):
    def load_text(text, *overrides):
        (tmp_path / "mine.yaml").write_text(STUDY + text)
        return load_study(tmp_path / "mine.yaml", overrides)

    return load_text


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("[010, 08, -010, 1_000, 0x10, !!int 010]", [10, 8, -10, 1000, 16, 10]),
        ("[1e-3, .5, 1., 010.5]", [0.001, 0.5, 1.0, 10.5]),
        ("[2024-13-45, 2024-01-31, 1:30, =]", ["2024-13-45", "2024-01-31", "1:30", "="]),
    ],
)
def test_numbers_are_decimal_and_dates_are_text(text, value):
    assert read_yaml(text.encode(), "mine.yaml") == value


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("seed: !!int x", "line 3: 'x' is not a valid int"),
        ("seed: !!int ''", "line 3: '' is not a valid int"),
        ("seed: !!bool x", "line 3: 'x' is not a valid bool"),
        ("seed: " + "9" * 5000, "line 3: a number has over 100 digits"),
        ('description: "\\UFFFFFFFF"', "line 3: an escape"),
        ("seed: " + "[" * 3000, "line 3: .* limit of 32 levels"),
        ("seed:\n" + "- " * 3000, "line 4: .* limit of 32 levels"),
        (ALIASES, "line 8: .* limit of 100,000 values"),
        ("seed: &a [*a]", "line 3: an alias stands inside"),
        ("seed: 1\nseed: 2", "line 4: the key 'seed' appears twice"),
        ("#" * 1_000_000, "over the limit of 1 MB"),
        ("seed: [" + "1, " * 500 + "]", "seed: should be a valid integer"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_study_gets_one_short_line(load, tmp_path, text, cause):
    with pytest.raises(InputError, match=cause) as raised:
        load(text)
    assert len(str(raised.value)) < len(str(tmp_path)) + 200


def test_overrides_reach_into_mappings_and_lists(load):
    study = load("repeats: 1", "repeats=3", "grid.n=[16,024]", "learners.0.params.ratio=2")
    assert (study.repeats, study.grid.n) == (3, [16, 24])
    assert study.learners[0].params == {"ratio": 2}


@pytest.mark.parametrize(
    ("overrides", "cause"),
    [
        (["repeats"], "write KEY=VALUE"),
        (["repeats=x"], "repeats: should be a valid integer"),
        (["repets=2"], "Did you mean 'repeats'"),
        (["grid.n=[1"], "expected ',' or"),
        (["learners.1.id=a"], "a list of 1"),
        (["corpus.kind.x=1"], "has no key 'x'"),
        (["seed=1", "seed=2"], "given twice"),
    ],
)
def test_a_bad_override_is_blamed_on_the_flag(load, overrides, cause):
    with pytest.raises(InputError, match=f"^--set.*{cause}"):
        load("", *overrides)


def test_a_fault_of_the_file_is_not_blamed_on_an_override(load):
    with pytest.raises(InputError, match=r"mine\.yaml: seed"):
        load("seed: x", "repeats=2")
