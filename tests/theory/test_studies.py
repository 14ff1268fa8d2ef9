import json

import pandas as pd
import pytest

from shufflelab import ShuffleIdeal
from shufflelab.common.errors import InputError
from shufflelab.distributions.error import positive_rate
from shufflelab.distributions.sources import Source
from shufflelab.entries.figures import PlotOptions
from shufflelab.experiments.theory import report as reporter
from shufflelab.experiments.theory.report import claims
from shufflelab.pipeline.experiments import EXPERIMENTS
from shufflelab.pipeline.opening import open_results
from shufflelab.pipeline.study_files import load_study
from tests.invented import invented


@pytest.fixture
def run_here(tmp_path):
    """Run a study's text in this process, which spares the start of Snakemake."""

    def run(text):
        (tmp_path / "study.yaml").write_text(text)
        study = load_study(tmp_path / "study.yaml")
        runner = EXPERIMENTS[study.kind].runner()
        rows = [
            run.columns | {"status": "ok"} | runner.execute(run.settings, None)
            for run in study.plan(tmp_path)
        ]
        return invented(pd.DataFrame(rows), {"name": "study", "study": study.model_dump()})

    return run


def verdict(results, beginning):
    (claim,) = (claim for claim in claims(results) if claim.statement.startswith(beginning))
    return claim.evidence.verdict


def test_a_minimal_study_runs_and_keeps_its_counterexamples(shufflelab, tmp_path):
    (tmp_path / "mine.yaml").write_text("kind: theory\nrepeats: 4\n")
    assert "Corollary 2" in shufflelab("run", "mine.yaml", "--cores", 1).stdout
    folder = tmp_path / "results" / "mine"
    for name in "tolerance", "clusters", "unimodality":
        assert (folder / "figures" / f"{name}.png").stat().st_size
    results = open_results(folder)
    assert verdict(results, "Lemma 2, with the algorithm as printed") == "fails"
    assert verdict(results, "Lemma 2, with the algorithm as corrected") == "holds"
    assert verdict(results, "Lemma 4") == "not tested"
    run = results.runs.dropna(subset="failing_source").iloc[0]
    arguments = json.loads(run["failing_source"])
    source = getattr(Source, arguments.pop("kind"))(**arguments)
    rate = positive_rate(source, ShuffleIdeal.parse(run["target"]))
    assert rate == pytest.approx(run["positive_rate"], rel=0.01)


@pytest.mark.parametrize("more", ["statements: lemma-3", "statements: uniform\nsweep: false"])
def test_a_part_of_the_study_is_reported_by_itself(run_here, more):
    results = run_here(f"kind: theory\nrepeats: 2\ninstances: {{n: 4}}\n{more}")
    first, *others = reporter.tables(results)
    assert set(first.frame["instances"]) == {2}
    names = [part.name for part in (*others, *reporter.figures(results, PlotOptions()))]
    assert ("looseness" in names) == ("tolerance" in names) == results.study.other("sweep")
    assert verdict(results, "Theorem 2") == "not tested"


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({}, "holds"),
        ({"error": 0.100001}, "fails"),
        ({"unconditional_error": 0.100001}, "fails"),
        ({"queries": 10**6}, "fails"),
        ({"status": "timeout"}, "undecided"),
    ],
)
def test_one_instance_decides_a_verdict(run_here, change, expected):
    results = run_here(
        "{kind: theory, repeats: 3, statements: theorem-2, sweep: false, instances: {epsilon: 0.1}}"
    )
    for column, value in change.items():
        results.runs.loc[0, column] = value
    assert verdict(results, "Theorem 2") == expected


def test_the_papers_claims_are_kept_apart_from_our_corrections(run_here):
    results = run_here("{kind: theory, repeats: 1, statements: theorem-1, sweep: false}")
    groups = {claim.statement.split(":")[0][:42]: claim.group for claim in reporter.claims(results)}
    assert groups["Theorem 1, with the algorithm as printed"] == "paper"
    assert groups["Theorem 1, with the algorithm as corrected"] == "corrected"
    assert groups["Section 3.4, with the algorithm as reconst"] == "ours"
    assert {"adversary", "tolerance", "V"} <= reporter.introduction(results).glossary.keys()


@pytest.mark.parametrize(
    "corpus",
    [
        "kind: uniform, lengths: uniform",
        "kind: iid, probabilities: [0.2, 0.3, 0.5]",
        "kind: product",
        "kind: markov, transitions: [[0, 0.5, 0.5], [0.9, 0, 0.1], [0.3, 0.3, 0.4]]",
    ],
)
def test_the_exact_error_agrees_with_a_large_test_set(run_here, corpus):
    runs = run_here(
        f"corpus: {{alphabet: abc, {corpus}}}\ngrid: {{n: 12, train_size: 12}}\nrepeats: 4\n"
        "positive_rate: [0.2, 0.8]\ntest_size: 20000\nlearners: [iid]"
    ).runs
    assert runs["exact_error"].max() > 0.05
    assert runs["exact_error"].tolist() == pytest.approx(runs["test_error"].tolist(), abs=0.015)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("kind: theory\nstatements: [theorem1]", "Did you mean 'theorem-1'"),
        ("kind: theory\ninstances: {n: [1000]}", "instances.n"),
        ("kind: theory\ninstances: {epsilon: 0.5}", "instances.epsilon"),
        ("corpus: {kind: iid, alphabet: ab, probabilities: [1, 3]}", r"\[0.25, 0.75\]"),
        ("corpus: {kind: iid, probabilities: [0.5, 0.5]}", "2 probabilities for the 8 symbols"),
        (
            "corpus: {kind: markov, alphabet: ab, transitions: [[0.9, 0.5], [0.1, 0.5]]}",
            "transpose",
        ),
        ("corpus: {kind: product, alphabet: ab, probabilities: [[0.5, 0.5]]}", "1 rows but n = 32"),
        ("corpus: {kind: uniform, lengths: [0.5, 0.5]}", "2 probabilities but n = 32"),
    ],
)
def test_a_bad_study_is_refused(run_here, text, message):
    with pytest.raises(InputError, match=message):
        run_here(text + "\nlearners: [iid]" * text.startswith("corpus"))
