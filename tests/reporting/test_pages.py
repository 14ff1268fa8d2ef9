"""What the pages say: the index's answer, the commands, and results of the first release."""

import json
import re
import shlex
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from shufflelab.analysis.verdicts import Claim, Finding, Judged
from shufflelab.common.outputs import write_files
from shufflelab.experiments.answer import answer
from shufflelab.experiments.claims import all_claims
from shufflelab.experiments.learners import report
from shufflelab.experiments.sensitivity.readings import Choices
from shufflelab.experiments.sensitivity.schema import SensitivityStudy
from shufflelab.pipeline.opening import open_results
from shufflelab.reporting.pages import origins
from shufflelab.reporting.pages.claims import tally
from shufflelab.reporting.pages.origins import commands
from shufflelab.reporting.pages.study import indexes, render_report
from shufflelab.reporting.pages.tables import summary_table
from shufflelab.reporting.pages.terms import glossary
from tests.conftest import ROOT
from tests.invented import invented


def claims_of(study, *verdicts, group="paper"):
    findings = [Finding(verdict, "") for verdict in verdicts]
    return [Judged(Claim("Greedy wins.", "", study, each, group), each) for each in findings]


@pytest.mark.parametrize(
    ("verdict", "words", "count"),
    [
        ("holds", "confirms that", "1 holds"),
        ("fails", "contradicts the claim that", "1 fails"),
        ("undecided", "leaves open whether", "1 is undecided"),
        ("not tested", "does not test whether", "1 is not tested"),
    ],
)
def test_the_answer_follows_the_verdicts(verdict, words, count):
    runs = pd.DataFrame(columns=["status", "learner"])
    paper = invented(runs, {"name": "paper", "study_file": "shipped:paper"})
    claims = claims_of("paper", verdict) + claims_of("search", verdict, group="ours")
    main, last = answer([paper], claims)
    assert main.text == f"Our reconstruction of the experiment {words} greedy wins."
    assert last.text == f"Of our own claims, {count}."


def test_verdicts_are_counted_in_words():
    verdicts = ["undecided", "holds", "fails", "holds", "undecided"]
    assert tally(verdicts) == "2 hold, 1 fails and 2 are undecided"


def test_the_answer_counts_the_readings_and_the_theorems():
    choices = {name: options[:1] for name, options in Choices().model_dump().items()}
    choices |= {"drop": [1, 2], "normalize": [True, False]}
    study = SensitivityStudy(choices=choices, combinations=0, n=[16], repeats=8)
    runs = pd.DataFrame(run.columns for run in study.plan(Path()))
    is_greedy, noise = runs["learner"] == "greedy", np.random.default_rng(0).random(len(runs)) / 99
    runs["test_error"] = noise + np.where(
        is_greedy, 0.2 + 0.2 * runs["drop"].str.contains("two"), 0.3
    )
    runs["fit_seconds"] = noise + np.where(is_greedy, 1, 2)
    about = {"name": "readings", "study": study.model_dump(), "axis_columns": ["reading", "n"]}
    studies = [
        invented(runs.assign(status="ok", run_id=runs.index), about),
        invented(runs.assign(status="ok"), {"name": "proofs", "study": {"kind": "theory"}}),
    ]
    readings, theorems = answer(studies, claims_of("proofs", "fails", "holds", "fails"))
    assert readings.text.endswith(
        "3 ways to fill them in. After Holm's correction for that many tests, "
        "greedy is more accurate in 2 of them and less accurate in 1, "
        "with 0 undecided. It is faster in 3."
    )
    assert theorems.text.endswith("as it gives them, 1 holds and 2 fail.")
    assert (readings.study, theorems.study) == ("readings", "proofs")


@pytest.mark.parametrize(
    ("folder", "provenance", "words"),
    [
        ("results/a", {"study_file": "shipped:a", "cache": "../../.shufflelab"}, ["a"]),
        ("results/reference/a", {"study_file": "shipped:a"}, ["a"]),
        (
            "out/new/a",
            {"study_file": "../../../my $a.yaml", "cache": "../../../.shufflelab"},
            ["my $a.yaml", "--output", "out/new"],
        ),
        (
            "results/a",
            {"study_file": "../../-a.yaml", "cache": "../../kept", "overrides": ["grid.n=[1, 2]"]},
            ["./-a.yaml", "--set", "grid.n=[1, 2]", "--cache", "kept"],
        ),
    ],
)
def test_the_command_is_the_one_that_was_typed(tmp_path, folder, provenance, words):
    for name in folder, ".shufflelab", "kept":
        (tmp_path / name).mkdir(parents=True)
    typed = commands(invented(pd.DataFrame(), provenance, tmp_path / folder))
    assert shlex.split(typed.run) == ["shufflelab", "run", *words]
    assert typed.reproduce == f"shufflelab reproduce {folder}"


def test_figures_as_the_first_release_listed_them_are_shown(tmp_path):
    for name in "runs.csv", "provenance.json":
        shutil.copy(ROOT / "tests/formats/v1" / name, tmp_path)
    entry = {"name": "old", "title": "Old", "caption": "Drawn before."}
    files = {
        "figures/index.json": json.dumps([entry, entry | {"name": "deleted"}]),
        "figures/old.png": b"",
        "figures/old.pdf": b"",
        "tables/index.json": "[]",
    }
    write_files(tmp_path, files)
    page = render_report(open_results(tmp_path), report, *indexes(tmp_path))
    assert "<title>one · shufflelab</title>" in page
    assert 'alt="Old. Drawn before."' in page
    assert 'download="old.pdf"' in page
    for absent in "old.csv", "figure-deleted", "../all/report.html":
        assert absent not in page


def opening(name, metric=None, **changes):
    """The index's answer for one reference study, with some of its runs' columns changed."""
    results = open_results(ROOT / "results/reference" / name)
    if metric:
        changed = {"metric": metric, "text": "Its wording plays no part."}
        claims = [claim.model_copy(update=changed) for claim in results.study.claims]
        results = results.with_study(claims=claims)
    results = replace(results, runs=results.runs.assign(**changes))
    return results.runs, " ".join(p.text for p in answer([results], all_claims([results])))


def test_the_answer_says_how_often_the_kernel_machine_predicts_one_class():
    runs, text = opening("paper")
    flags = runs.query("learner == 'kernel'")["predicts_one_class"]
    assert f"in {flags.sum():.0f} of its {len(flags)} runs the kernel machine gave every" in text
    assert "one label" not in opening("paper", predicts_one_class=0)[1]


@pytest.mark.slow
@pytest.mark.parametrize("metric", ["test_error", "test_accuracy"])
def test_the_answer_says_where_the_stronger_kernel_machine_wins(metric):
    def errors(runs):
        gap = (runs["learner"] == "kernel-capped") * np.where(runs["n"] > 24, -0.2, 0.2)
        return 0.3 + gap + np.random.default_rng(0).random(len(runs)) / 99

    assert (
        "is more accurate than greedy at n = 32, 40, 48 and 56. "
        "It is less accurate than greedy at n = 16 and 24."
    ) in opening("baselines", metric, test_error=errors)[1]


def test_the_answer_gives_the_size_of_the_lead():
    def errors(runs):
        return runs["learner"].map({"greedy": 0.125, "kernel": 0.25}).fillna(0.5)

    def seconds(runs):
        return np.where(runs["learner"] == "kernel", 1.234, 0.001)

    text = opening("paper", test_error=errors, fit_seconds=seconds)[1]
    assert "12.5% of the test strings wrongly, and the kernel machine 25.0%" in text
    assert "takes 1,200 times as long" in text


def test_the_answer_says_where_greedy_is_worse_than_a_constant_answer():
    def errors(runs):
        return np.where((runs["learner"] == "greedy") & (runs["n"] > 40), 0.4, 0.1)

    text = opening("other-text", test_error=errors, majority_error=0.2)[1]
    assert "But at n = 48 and 56 it has no lead over giving every string" in text
    assert "its mean error is 40.0%, against 20.0%" in text


def test_a_page_defines_the_terms_that_it_uses_and_no_others():
    terms = glossary(["Recovered in all readings, pooled over n."], {"n, s": "Sizes."})
    assert list(terms) == ["n, s", "recovered", "reading", "pooled"]


def test_the_origin_of_real_tasks_is_told_in_words():
    results = open_results(ROOT / "results/reference/real-labels")
    text = dict(origins.facts(results))["Data: promoters.data"]
    assert "string column “3”" in text
    assert not set("{}[]") & set(text)
    assert origins.downloaded_files(results) >= results.runs["corpus"].nunique()
    assert not origins.downloaded_files(open_results(ROOT / "results/reference/paper"))


def test_the_answer_gives_our_own_learners_results_whatever_they_are():
    def text(name, errors):
        results = open_results(ROOT / "results/reference" / name)
        runs = results.runs.assign(test_error=results.runs["learner"].map(errors).fillna(0.5))
        (paragraph,) = answer([replace(results, runs=runs)], claims_of(name))
        return paragraph.text

    said = text("search", {"search": 0.25, "greedy": 0.125})
    assert re.findall(r"[\d.]+%", said) == ["25.0%", "12.5%", "50.0%"]
    said = text("real-labels", {"scorecard": 0.3, "ngram-logistic": 0.2})
    assert (
        "accuracy of 0.700. The best model of adjacent symbols, ngram-logistic, has 0.800" in said
    )
    assert "chose the scorecard's defaults on these tasks" in said


def test_the_summary_keeps_text_that_looks_like_a_number(tmp_path):
    (tmp_path / "summary.csv").write_text("alphabet,runs\n01,5\n")
    results = invented(pd.DataFrame(), {"text_columns": ["alphabet", "message"]})
    assert summary_table(results, tmp_path).rows == [["01", "5"]]
