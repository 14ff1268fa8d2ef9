"""Tables, claims and figures speak in the user's terms."""

import pytest
from matplotlib.text import Text

from shufflelab.common.errors import InputError
from shufflelab.experiments.learners import report
from shufflelab.reporting.figures.layout import typeset
from shufflelab.reporting.figures.style import blank_figure
from shufflelab.reporting.tables.claims import claims_table, study_claims
from shufflelab.reporting.tables.files import render_tables

ALPHA = r"$5 at \(\alpha_1 = 2\)"


def test_a_claim_in_accuracy_is_measured_in_accuracy(finished, labelled):
    claim = {"text": "So.", "metric": "test_accuracy", "learner": "majority", "at_least": 0.4}
    corpus = labelled(classes=("no", "no", "yes"), test_file="d.csv", split_copies=True)
    results = finished(corpus=corpus, learners="majority", claims=[claim])
    [(measurement, verdict)] = (
        claims_table(study_claims(results, report)).frame[["measurement", "verdict"]].to_numpy()
    )
    assert measurement.startswith("majority's test accuracy: 0.667 [0.5")
    assert verdict == "holds"


def test_confusions_and_shares_are_named(finished, labelled):
    corpus = labelled(classes=("ham", "ham", "spam"), positive="spam")
    results = finished(corpus=corpus, grid={"train_size": [0.5, 1.0]}, learners="majority")
    tables = render_tables(results, report)
    assert tables["tables/confusion.csv"].splitlines()[1:3] == [
        "0.5,majority,ham,16,16,",
        "0.5,majority,spam,8,0,ham (8)",
    ]
    assert "| share of the training strings |" in tables["tables/error.md"]
    assert ",ham,spam," in tables["tables/corpus.csv"]


def test_only_marked_mathematics_in_a_label_is_mathematics(finished, labelled):
    keys = {
        "grid": {"corpus": [labelled("a") | {"name": r"\(x\)"}, labelled("b")]},
        "learners": "majority",
    }
    results = finished(tables={"t": {"labels": {"majority": ALPHA}}}, **keys)
    latex = render_tables(results, report)["tables/t.tex"]
    assert r"& \$5 at $\alpha_1 = 2$ \\" in latex
    assert r"\textbackslash{}(x\textbackslash{})" in latex
    with pytest.raises(InputError, match="close each brace"):
        finished(tables={"t": {"labels": {"majority": r"\(\frac{1\)"}}}, **keys)


def test_a_figure_sets_the_same_mathematics():
    figure = blank_figure(3, 2)
    axes = figure.subplots()
    axes.set_yticks([0, 1], [ALPHA.replace(" =", "\n="), r"\(x\)"])
    axes.set_title(ALPHA)
    for _ in range(2):
        typeset(figure, [ALPHA])
    figure.draw_without_rendering()
    shown = [text.get_text() for text in figure.findobj(Text) if "5 at" in text.get_text()]
    assert set(shown) == {r"\$5 at $\alpha_1 = 2$"}
    assert axes.get_yticklabels()[1].get_text() == r"\(x\)"
    axes.set_title(r"\(\nonsense\)")
    with pytest.raises(InputError, match="cannot set the mathematics"):
        typeset(figure, [r"\(\nonsense\)"])


def test_an_automaton_is_not_called_a_pattern(finished, tmp_path):
    (tmp_path / "even.att").write_text("0 1 a\n0 0 b\n1 0 a\n1 1 b\n0\n")
    results = finished(corpus={"kind": "automaton", "file": "even.att"}, learners="majority")
    introduction = report.introduction(results)
    assert "A hidden automaton" in introduction.text
    assert "target" not in introduction.glossary


def test_growth_along_shares_names_the_shares(finished, labelled):
    grid = {"train_size": [0.125, 0.25, 0.5, 1.0]}
    results = finished(corpus=labelled(), grid=grid, learners="greedy")
    growth = next(table for table in report.tables(results) if table.name == "growth")
    assert growth.frame["along"].tolist() == ["N = 0.125 to 1"]
