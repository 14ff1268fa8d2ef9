"""A kind of study that `analysis` and `reporting` have never heard of."""

import ast

import pytest
import yaml

from shufflelab import load_results
from shufflelab.common.bundle import PACKAGE
from shufflelab.common.receipts import OutputFolder
from shufflelab.pipeline.collect import collect
from shufflelab.pipeline.experiments import EXPERIMENTS, Experiment
from shufflelab.pipeline.plan import StudyPlan
from shufflelab.pipeline.redrawing import redraw
from shufflelab.pipeline.requests import CollectRequest, FinishedBatch, Outcome
from shufflelab.pipeline.study_files import load_study
from shufflelab.reporting.tables.claims import study_claims
from tests.conftest import ROOT


@pytest.fixture
def bandits(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "tests" / "kinds")
    monkeypatch.setitem(EXPERIMENTS, "bandits", Experiment("bandits"))
    claims = [
        {"text": metric, "better": "wise", "than": "rash", "metric": metric}
        for metric in ("regret_score", "avoided_loss")
    ]
    study = {"kind": "bandits", "arms": [2, 3], "repeats": 6, "claims": claims}
    (tmp_path / "s.yaml").write_text(yaml.safe_dump(study))
    plan = StudyPlan(load_study(tmp_path / "s.yaml"), tmp_path, tmp_path)
    execute, where = EXPERIMENTS["bandits"].runner().execute, {"machine": "here", "threads": 1}
    runs = [
        (
            r.order,
            r.run_id,
            r.columns,
            Outcome(row={"status": "ok", **execute(r.settings, None), **where}),
        )
        for batch in plan.batches.values()
        for r in batch.runs
    ]
    (tmp_path / "batch.json").write_text(FinishedBatch(roots=[], runs=runs).model_dump_json())
    request = CollectRequest(
        name="s",
        study_file="../s.yaml",
        study=plan.resolved,
        overrides=[],
        report_facts={},
        metrics=plan.metrics,
        cache=tmp_path,
    )
    folder = OutputFolder(tmp_path / "s")
    folder.replace("collect", collect(request, [tmp_path / "batch.json"], {}, folder)[0])
    return load_results(folder.path)


def test_its_measures_get_their_direction_and_its_axes_their_test(bandits):
    reporter = EXPERIMENTS["bandits"].reporter()
    for _, finding in study_claims(bandits, reporter):
        assert finding.verdict == "holds"
        assert "from 12 repeats" in finding.measurement
    for table in reporter.tables(bandits):
        assert list(table.frame) == ["arms", "wise", "rash"]
        assert (table.bold, table.starred) == ({(0, 1), (1, 1)}, {(0, 2), (1, 2)})
    assert bandits.paired(metric="avoided_loss")["losses"].tolist() == [6, 6]


def test_its_figure_and_its_page_use_its_words(bandits):
    regret, wait = bandits.figure("main").axes
    assert (regret.get_xlabel(), regret.get_ylabel()) == ("number of arms", "regret")
    assert (wait.get_ylabel(), wait.get_yscale()) == ("time to decide", "log")
    redraw(bandits, bandits.folder, None, {}, False)
    assert "largest regret comes first" in (bandits.folder / "report.html").read_text()


def test_analysis_and_reporting_name_no_kind():
    # "learners" is also a key of tables and figures.
    kinds = EXPERIMENTS.keys() - {"learners"}
    for path in [*PACKAGE.glob("analysis/*.py"), *PACKAGE.glob("reporting/**/*.py")]:
        nodes = list(ast.walk(ast.parse(path.read_bytes())))
        assert kinds.isdisjoint(n.value for n in nodes if isinstance(n, ast.Constant)), path
        compared = [ast.unparse(n) for n in nodes if isinstance(n, ast.Compare)]
        assert not [text for text in compared if "study.kind" in text], path
