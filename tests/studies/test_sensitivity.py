from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from shufflelab import ShuffleIdeal
from shufflelab.common.errors import InputError
from shufflelab.common.importing import resolve
from shufflelab.data.corpus import CorpusSources, nsf_abstracts
from shufflelab.entries.figures import PlotOptions
from shufflelab.experiments.learners.schema import LearnersStudy
from shufflelab.experiments.learners.splits import planted, text
from shufflelab.experiments.sensitivity import report, run
from shufflelab.experiments.sensitivity.comparison import by_reading, influence
from shufflelab.experiments.sensitivity.readings import HEADINGS, Choices, readings
from shufflelab.experiments.sensitivity.schema import SensitivityStudy
from shufflelab.language.strings import encode
from shufflelab.pipeline.study_files import load_study
from tests.invented import invented

STUDIES = Path(__file__).resolve().parents[2] / "config" / "studies"
RNG = np.random.default_rng(0)
ABSTRACTS = {
    year: ["".join(RNG.choice(list("abcd XY"), 90)) for _ in range(120)] for year in (1992, 1993)
}
VARIED = ("alphabet", "strings", "drop", "normalize")
ONE_OPTION = {choice: options[:1] for choice, options in Choices().model_dump().items()}


def results_of(rows, study):
    about = {"name": "s", "study": study.model_dump(), "notes": study.report_facts(Path())}
    axes = ["reading", "design", *HEADINGS, "n", "target_length", "learner"]
    return invented(
        pd.DataFrame(rows).assign(run_id=range(len(rows))), about | {"axis_columns": axes}
    )


def tables_of(results):
    return {table.name: table.frame for table in report.tables(results)}


def test_the_shipped_study_varies_each_choice_around_the_paper_study():
    study = load_study(STUDIES / "sensitivity.yaml")
    reference, *others = readings(study.choices, study.combinations, study.weights, study.seed)
    paper = [planned.settings for planned in load_study(STUDIES / "paper.yaml").plan(STUDIES)]
    assert all(planned.settings in paper for planned in study.study_of(reference).plan(STUDIES))
    changes = [sum(r.columns[c] != reference.columns[c] for c in HEADINGS) for r in others]
    assert changes.count(1) == sum(len(options) - 1 for _, options in study.choices)
    assert sum(count > 1 for count in changes) >= 60
    assert len({repr(reading.options) for reading in others}) == len(others)
    for choice, labels in study.choices.labels().items():
        assert {str(r.columns[choice]) for r in others if r.design == "drawn"} == set(labels)


def test_draws_follow_the_seed_and_the_weights_and_more_only_add():
    assert readings(Choices(), 9, {}, 1) == readings(Choices(), 30, {}, 1)[:24]
    drawn = [[r.options for r in readings(Choices(), 9, {}, seed)] for seed in (1, 2)]
    assert drawn[0] != drawn[1]
    weighted = readings(Choices(), 200, {"drop": [9, 1]}, 1)[15:]
    assert 8 < sum(reading.options.drop == [2] for reading in weighted) < 40


def test_options_reach_the_runs():
    chosen = {"alphabet": "aeit", "strings": "starts", "target_rule": "half", "balanced": True}
    chosen |= {"train_size": 256, "years": {"train": 1990, "test": 1991}}
    chosen |= {"recount": False, "drop": 2, "normalize": False, "C": 1}
    study = SensitivityStudy(choices=chosen, combinations=0, n=[20], repeats=1)
    greedy, kernel = study.plan(Path())
    assert greedy.settings.params == {"recount": False, "drop": 2}
    assert kernel.settings.params == {"normalize": False, "C": 1}
    point = kernel.settings.point
    assert (point.target_length, point.train_size, point.positive_rate) == (3, 256, [0.1, 0.9])
    assert kernel.recipe.name == "nsf-starts-1990-1991-aeit"


def test_starts_are_the_first_letters_of_distinct_abstracts_that_are_long_enough():
    abstracts = {1993: ["A bab", "ba", "b-b-a-a", "A bab"], 1992: ["A bab", "aaab"]}
    corpus = nsf_abstracts(CorpusSources(abstracts, []), [1993], [1992], "ab").content
    study = LearnersStudy(
        corpus={"kind": "nsf", "strings": "starts", "alphabet": "ab"},
        grid={"n": 3, "train_size": 2, "target": "ab"},
        test_size=1,
        learners=["greedy"],
    )
    point = next(study.plan(Path())).settings.point
    split = text.split(point, corpus)
    assert (sorted(split.train), split.test) == (["aba", "bba"], ["aaa"])
    with pytest.raises(InputError, match="holds only 2"):
        text.check(point.model_copy(update={"train_size": 3}), corpus)


@given(st.lists(st.text("abc", max_size=8), min_size=1), st.lists(st.integers(0, 3), max_size=4))
def test_jump_tables_find_the_share_that_a_pattern_accepts(strings, codes):
    rate = planted._rate_finder(encode(strings, tuple("abcd")))(tuple(codes))
    assert rate == np.mean([x in ShuffleIdeal("abcd"[code] for code in codes) for x in strings])


def test_impossible_and_degenerate_readings_are_reported():
    choices = {"alphabet": "abcd", "strings": ["starts", "windows"], "train_size": [40, 200]}
    choices |= {"target_rule": ["full", 1], "balanced": True}
    study = SensitivityStudy(
        choices=ONE_OPTION | choices, combinations=0, n=[4, 24], repeats=1, test_size=50
    )
    rows = []
    for planned in study.plan(Path()):
        recipe = planned.recipe
        corpus = resolve(recipe.builder)(CorpusSources(ABSTRACTS, []), **recipe.arguments).content
        run.check(planned.settings, corpus)
        rows.append(planned.columns | {"status": "ok"} | run.execute(planned.settings, corpus))
    results = results_of(rows, study)
    summary = report.summary(results).set_index("reading")
    assert summary["pairs"].tolist() == [2, 2, 1, 0]
    assert summary.loc["training strings: 200", "accuracy"] == "impossible"
    cases = tables_of(results)["degenerate"][["reading", "n", "problem"]].to_numpy().tolist()
    few = "impossible: the train year gives only 120 strings"
    no_target = "impossible: no target was found that gives 10 to 90% positives"
    assert ["training strings: 200", "4, 24", few] in cases
    assert ["target length: fixed at 1", "24", no_target] in cases
    assert ["reference", "4", "the target is a single letter"] in cases
    (plot,) = report.figures(results, PlotOptions())
    assert plot.data["reading"].iloc[-1] == "training strings: 200"
    assert "1 impossible" in plot.alt


@pytest.fixture(scope="module")
def made_up_readings():
    """Greedy errs 0.1 less than the kernel machine, or 0.1 more if it drops two symbols."""
    varied = {k: v for k, v in Choices().model_dump().items() if k in VARIED}
    study = SensitivityStudy(choices=ONE_OPTION | varied, combinations=16, n=[16, 24], repeats=8)
    rng, rows = np.random.default_rng(0), []
    for planned in study.plan(Path()):
        row = planned.columns | {"status": "ok", "majority_error": 0.3, "positive_rate": 0.3}
        if row["learner"] == "kernel":
            is_constant = row["alphabet"] == "a to z"
            own = {"test_error": 0.3, "fit_seconds": 1, "predicts_one_class": is_constant}
        else:
            error = (0.4 if row["drop"] == "two symbols" else 0.2) + rng.normal(0, 0.02)
            seconds = rng.uniform(0.009, 0.011)
            own = {"test_error": error, "fit_seconds": seconds, "predicts_one_class": 0}
        rows.append(row | own)
    return results_of(rows, study)


@pytest.mark.slow
def test_the_report_finds_a_planted_effect(made_up_readings):
    summary, tables = report.summary(made_up_readings), tables_of(made_up_readings)
    drops_two = summary["drop"] == "two symbols"
    counts = tables["headline"].set_index("finding")["readings"]
    assert counts["greedy is less accurate"] == drops_two.sum() > 0
    assert counts["greedy is more accurate"] == 22 - drops_two.sum()
    assert counts["greedy is faster"] == 22
    assert summary["times_faster"].between(90, 110).all()
    first, second = tables["choices"].iloc[:2].itertuples()
    assert first.choice == "greedy drops"
    assert (first.swing, first.alone, second.swing) == pytest.approx((0.2, 0.2, 0), abs=0.02)
    constant = summary.loc[summary["alphabet"] == "a to z", "reading"]
    assert sorted(tables["majority"]["reading"]) == sorted(constant)
    assert counts["the kernel machine predicts the majority in every run"] == len(constant)
    _, in_every, faster = report.claims(made_up_readings)
    assert (in_every.evidence.verdict, faster.evidence.verdict) == ("fails", "holds")
    assert "“greedy drops”" in report.introduction(made_up_readings).text


def test_with_one_choice_the_model_is_an_analysis_of_variance(made_up_readings):
    summary = by_reading(made_up_readings).assign(
        **{c: "same" for c in HEADINGS if c != "alphabet"}
    )
    groups = summary[summary["design"] == "drawn"].groupby("alphabet")["mean_difference"]
    swing, _, p_value = influence(summary).loc["alphabet"]
    assert p_value == pytest.approx(stats.f_oneway(*(values for _, values in groups)).pvalue)
    assert swing == pytest.approx(np.ptp(groups.mean()))


def test_no_verdict_rests_on_failed_runs_or_on_an_interval_of_no_width(made_up_readings):
    runs = made_up_readings.runs.copy()
    runs.loc[0, ["status", "test_error"]] = "timeout", np.nan
    runs.loc[(runs["reading"] == "draw 1") & (runs["learner"] == "greedy"), "test_error"] = 0.0
    verdicts = by_reading(replace(made_up_readings, runs=runs)).set_index("reading")["accuracy"]
    assert verdicts.index[verdicts == "undecided"].tolist() == ["reference", "draw 1"]


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ("combinations: 6000", "only 5,169 combinations"),
        ("weights: {size: [1]}", "unknown choice 'size'"),
        ("weights: {drop: [1]}", "drop has 2 options"),
        ("n: [3]", "length 4 fits in no string"),
        ("choices: {alphabet: [AB]}", "letters a to z"),
        ("choices: {train_size: [20000]}", "at most 16,384"),
        ("choices: {years: [{train: 1990, test: 1990}]}", "both train and test"),
    ],
)
def test_bad_studies_are_refused(keys, cause, tmp_path):
    (tmp_path / "study.yaml").write_text(f"kind: sensitivity\n{keys}\n")
    with pytest.raises(InputError, match=cause):
        load_study(tmp_path / "study.yaml")
