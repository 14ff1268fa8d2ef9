"""Ranks over several data sets, against the worked example of Demšar (2006), table 6."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from shufflelab.analysis.holm import holm
from shufflelab.analysis.rank_tests import friedman_test
from shufflelab.analysis.ranks import Ranking
from shufflelab.common.errors import InputError
from shufflelab.reporting.tables.ranks import rank_tables
from tests.invented import invented

# The areas under the curve of four variants of C4.5, in thousandths. The paper prints 975 twice
# for the last data set but one, and ranks them 2 and 3.
DEMSAR = {
    "plain": [763, 599, 954, 628, 882, 936, 661, 583, 775, 1000, 940, 619, 972, 957],
    "m": [768, 591, 971, 661, 888, 931, 668, 583, 838, 1000, 962, 666, 981, 978],
    "cf": [771, 590, 968, 654, 886, 916, 609, 563, 866, 1000, 965, 614, 975.01, 946],
    "m+cf": [798, 569, 967, 657, 898, 931, 685, 625, 875, 1000, 962, 669, 975, 970],
}


def results_of(errors, **study):
    rows = [
        {"corpus": f"set {place}", "learner": name, "test_error": error, "test_auc": -error}
        for name, column in errors.items()
        for place, error in enumerate(column)
    ]
    runs = pd.DataFrame(rows).assign(repeat=0, train_size=9)
    runs["status"] = np.where(runs["test_error"].isna(), "timeout", "ok")
    learners = [{"name": name} for name in errors]
    study = {"metrics": [{"name": "mine:auc", "prefer": "higher"}]} | study
    provenance = {
        "name": "made-up",
        "study": {"kind": "learners", "learners": learners, **study},
        "notes": {"axes": {"": ["corpus"]}},
        "axis_columns": ["corpus", "learner"],
    }
    return invented(runs, provenance)


def ladder(learners, data_sets):
    return {f"l{k}": 0.1 * k + 0.01 * np.arange(data_sets) for k in range(learners)}


def test_the_published_example():
    results = results_of({name: 1 - np.array(areas) / 1000 for name, areas in DEMSAR.items()})
    table = results.ranks().set_index("learner")
    published = {"m+cf": 1.964, "m": 2.0, "cf": 2.893, "plain": 3.143}
    assert table["mean_rank"].round(3).to_dict() == published
    assert list(table.index) == list(published)
    assert table.loc["m", ["wins", "ties", "losses"]].tolist() == [10, 2, 2]
    ranks = pd.DataFrame(DEMSAR).rank(axis="columns").to_numpy()
    statistic, p_value = friedman_test(ranks)
    # The paper's statistic has no correction for equal ranks.
    assert statistic * ((ranks - 2.5) ** 2).sum() / (14 * 5) == pytest.approx(9.28, abs=0.01)
    assert (statistic, p_value) == pytest.approx(stats.friedmanchisquare(*DEMSAR.values()))
    assert table["p_friedman"].tolist() == pytest.approx([p_value] * 4)
    [axes] = results.figure("ranks").axes
    [dotted] = (line.get_xdata() for line in axes.lines if line.get_linestyle() == ":")
    assert np.round(dotted, 3).tolist() == [published["m+cf"], published["plain"]]
    for metric in ("test_auc", "test_accuracy"):
        assert results.ranks(metric)["mean_rank"].tolist() == table["mean_rank"].tolist()


def test_pairs_get_wilcoxons_test_with_holms_correction():
    rng = np.random.default_rng(0)
    errors = {name: rng.random(12) + shift for name, shift in zip("abc", (0, 0.1, 1), strict=True)}
    pairs = results_of(errors).ranks(pairs=True)
    expected = [stats.wilcoxon(errors[a], errors[b]).pvalue for a, b, *_ in pairs.to_numpy()]
    assert pairs["p_holm"].tolist() == pytest.approx(holm(expected))
    assert pairs["differ"].tolist() == [False, True, True]


def test_equal_learners_are_seldom_told_apart():
    rng = np.random.default_rng(1)
    trials = (Ranking(pd.DataFrame(rng.random((10, 3))), True, "0") for _ in range(150))
    assert np.mean([trial.pairs["differ"].any() for trial in trials]) <= 0.05


@pytest.mark.parametrize(("learners", "needed"), [(2, 6), (3, 7), (4, 8), (5, 9)])
def test_it_says_when_there_are_too_few_data_sets(learners, needed):
    assert results_of(ladder(learners, needed)).ranks(pairs=True)["differ"].all()
    few = results_of(ladder(learners, needed - 1))
    with pytest.warns(UserWarning, match=f"too few data sets .* at least {needed}"):
        assert not few.ranks(pairs=True)["differ"].any()
    assert "too few data sets" in next(rank_tables(few)).caption


def test_two_data_sets_give_no_ranks():
    results = results_of(ladder(3, 2))
    assert not list(rank_tables(results))
    with pytest.raises(InputError, match="too few data sets"):
        results.ranks()


def test_a_learner_that_failed_somewhere_is_not_ranked():
    errors = ladder(3, 8)
    errors["l0"][3] = np.nan
    table = results_of(errors).ranks().set_index("learner")
    assert table["mean_rank"].fillna(0).to_dict() == {"l1": 1, "l2": 2, "l0": 0}
    assert table["data_sets"].tolist() == [8, 8, 7]
    assert "missing: l0 (1 data set)" in next(rank_tables(results_of(errors))).caption


def test_a_study_chooses_the_measure_the_learners_and_their_names():
    entry = {"metric": "test_auc", "learners": ["l2", "l1"], "labels": {"l1": "Ours"}}
    results = results_of(ladder(3, 6), tables={"ranks": entry})
    table, pairs = rank_tables(results)
    assert table.frame[["learner", "mean_rank", "wins"]].to_numpy().tolist() == [
        ["Ours", "1.00", "6"],
        ["l2", "2.00", "0"],
    ]
    assert (table.bold, table.starred, pairs.name) == ({(0, 1)}, {(0, 1)}, "ranks-pairs")


def test_the_diagram_sets_the_mathematics_of_its_tables_labels():
    results = results_of(ladder(2, 6), tables={"ranks": {"labels": {"l1": r"\(\ell_1\)"}}})
    [name] = results.figure("ranks").axes[0].get_yticklabels(minor=True)
    assert (name.get_text(), name.get_parse_math()) == (r"$\ell_1$ (2.00)", True)


def test_the_diagram_joins_just_those_that_do_not_differ():
    errors = ladder(4, 12)
    errors["l1"] = errors["l0"] + np.resize([0.01, -0.01, 0.01], 12)
    [axes] = results_of(errors).figure("ranks", y="test_auc", labels={"l3": "Last"}).axes
    assert axes.get_xlabel() == "mean rank by test auc"
    names = [[t.get_text() for t in axes.get_yticklabels(minor=side)] for side in (False, True)]
    assert names == [["l0 (1.33)", "l1 (1.67)"], ["l2 (3.00)", "Last (4.00)"]]
    [bar] = (line.get_xdata() for line in axes.lines if line.get_linewidth() == 3)
    assert list(bar) == pytest.approx([4 / 3, 5 / 3], abs=0.05)
