import csv
import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from shufflelab.common.bundle import PACKAGE
from shufflelab.data import builtin
from shufflelab.data.corpus import CorpusSources, keep_letters, nsf_text, own_text
from shufflelab.data.nsf import abstract_of, read_year


@pytest.mark.slow
def test_every_year_has_the_expected_counts_and_digest(shared):
    folder = shared("nsf")
    rows = list(csv.DictReader((folder / "expected.tsv").read_text().splitlines(), delimiter="\t"))
    assert len(rows) == 14
    for row in rows:
        _, about = read_year(folder / row.pop("archive"), int(row["year"]))
        assert {name: str(about[name]) for name in row} == row
        # These rows are of samples from 1995 on.
        assert about["matches_known_digest"] is (about["year"] < 1995)


@pytest.mark.parametrize("year", [1998, 1999])
def test_the_years_of_the_study_on_other_text_have_their_digests(shared, year):
    assert read_year(shared("nsf") / "Part2.zip", year)[1]["matches_known_digest"]


def test_the_built_in_counts_are_those_of_the_abstracts(shared, shufflelab):
    printed = shufflelab("count-letters", shared("nsf") / "Part1.zip").stdout
    assert json.loads(printed) == json.loads((PACKAGE / "data/letter_pairs.json").read_text())


@pytest.mark.parametrize(
    ("award", "abstract"),
    [
        (b"Title : Abstract : art\nAbstract  :\r\n One\x00\n two", "One\x00 two"),
        (b"Title : x\rAbstract: caf\xe9\nAbstract : again", "café Abstract : again"),
        (b"Abstract :\n NOT  available\n", None),
        (b"Title : none", None),
    ],
)
def test_the_abstract_is_what_follows_its_first_heading(award, abstract):
    assert abstract_of(award) == abstract


def test_repeated_and_leaked_abstracts_are_dropped():
    years = {1993: ["A bad", "Face it", "A bad"], 1992: ["Face it", "Hedge", "Hedge"]}
    corpus = nsf_text(CorpusSources(years, []), [1993], [1992], "abcdefgh")
    assert corpus.content == {"train": "abadface", "test": "hedge"}
    assert [row["dropped_as_repeats"] for row in corpus.statistics] == [1, 2]


def test_own_text_is_halved_and_a_wrong_encoding_is_named(tmp_path):
    book = tmp_path / "book.txt"
    book.write_bytes("Éa b\r\néb".encode("cp1252"))
    materials = CorpusSources({}, [book])
    assert own_text(materials, 1, "éab", "cp1252").content == {"train": "éa", "test": "béb"}
    with pytest.raises(ValueError, match=r"book\.txt.*corpus\.encoding"):
        own_text(materials, 1, "ab", "utf-8")


@given(st.text("aAbBé É1"), st.sampled_from(["ab", "aé", "a 1"]))
def test_keeping_letters_agrees_with_a_plain_filter(text, alphabet):
    assert keep_letters(text, alphabet) == "".join(c for c in text.lower() if c in alphabet)


@given(st.integers(0, 1000))
def test_the_chain_agrees_with_a_plain_walk(seed):
    rng = np.random.default_rng(seed)
    cumulative, draws = rng.dirichlet(np.ones(4), 4).cumsum(axis=1), rng.random(30)
    states = [0]
    for draw in draws:
        states.append(np.searchsorted(cumulative[states[-1]], draw, side="right"))
    assert builtin.walk(cumulative, draws).tolist() == states[1:]
