from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd
import pytest

from shufflelab.analysis.verdicts import decide
from shufflelab.common.bundle import shipped_studies
from shufflelab.common.errors import InputError
from shufflelab.data.corpus import CorpusSources
from shufflelab.data.sentences import nsf_sentences
from shufflelab.entries.figures import PlotOptions
from shufflelab.experiments.toric.report import claims, figures, introduction, summary, tables
from shufflelab.experiments.toric.run import check, execute
from shufflelab.experiments.toric.schema import EXACT_CASES, ToricStudy
from shufflelab.experiments.toric.settings import ToricSettings
from shufflelab.pipeline.opening import open_results
from shufflelab.pipeline.plan import StudyPlan
from shufflelab.pipeline.study_files import load_study
from shufflelab.toric import Grammar, log_probabilities, slides
from shufflelab.toric.baselines import NGram, refit
from shufflelab.toric.exact import CASES
from shufflelab.toric.known import NAMED, draw_sentences, random_grammar
from tests.invented import invented


def rows_of(corpus=None, folder=None, **keys):
    runs = ToricStudy.model_validate({"repeats": 1} | keys).plan(folder)
    return pd.DataFrame(run.columns | execute(run.settings, corpus) for run in runs)


@pytest.mark.parametrize(
    ("grammar", "empirical", "true", "learned"),
    [("plain", 0.324, 0.08, 0.12), ("ambiguous", 0.413, 0.11, 0.16)],
)
@pytest.mark.slow
def test_2000_sentences_of_a_known_grammar(grammar, empirical, true, learned):
    rows = rows_of(known=[{"grammar": grammar}]).set_index("estimator")
    distance, missing = rows["total_variation"], rows["missing_mass"]
    assert distance["empirical"] == pytest.approx(empirical, abs=0.02)
    assert distance["pcfg-refitted"] < distance["chain-true"] <= true
    assert distance["chain-learned"] <= learned
    assert rows["outside_mass"]["chain-true"] == missing["ngram"] == 0
    if grammar == "plain":
        assert missing["chain-true"] <= 0.03
        assert missing["chain-learned"] <= 0.04


def test_monte_carlo_total_variation_agrees_with_the_sum(tmp_path):
    """With one slot, the refitted PCFG is the empirical measure, which is scored exactly."""
    grammar = "[0 ]1 .\n" + "\n".join(f"{weight} [1 w{weight}" for weight in range(1, 30))
    (tmp_path / "g.txt").write_text(grammar)
    rows = rows_of(grammar, tmp_path, known=[{"grammar": "g.txt", "train_size": 40}])
    scores = rows.set_index("estimator")[["total_variation", "missing_mass"]]
    assert scores.loc["empirical"].min() > 0.1
    np.testing.assert_allclose(scores.loc["pcfg-refitted"], scores.loc["empirical"], atol=0.012)


def test_draws_follow_the_grammar_and_refitting_finds_its_weights():
    rng, truth = np.random.default_rng(0), NAMED["ambiguous"]
    fitted = refit(truth, draw_sentences(truth, 10_000, rng), rng)
    for piece, weight in truth.items():
        share = fitted[piece] / fitted.label_totals()[piece[0]]
        assert share == pytest.approx(weight / truth.label_totals()[piece[0]], abs=0.03)


@pytest.mark.parametrize("seed", range(5))
def test_random_grammars_have_short_sentences_that_they_parse(seed):
    rng = np.random.default_rng(seed)
    grammar = random_grammar(rng)
    text = draw_sentences(grammar, 1000, rng)
    assert 4.7 < np.mean(list(map(len, text))) < 10.5
    assert np.isfinite(log_probabilities(text, grammar)).all()


def test_a_grammar_that_never_stops_is_refused():
    grammar = Grammar.parse("[0 ]1\n 9 [1 ]1 ]1\n [1 a", balanced=False)
    with pytest.raises(InputError, match="limit of 100 words"):
        draw_sentences(grammar, 10, np.random.default_rng(0))


@pytest.mark.parametrize("order", [2, 3, 5])
def test_the_ngram_model_is_a_law(order):
    model = NGram([("a",), ("a", "b"), ("b",), ("b", "a"), ("a",)], order)
    every = [words for length in range(13) for words in product("ab", repeat=length)]
    assert np.exp(model.log_probabilities(every)).sum() == pytest.approx(1, abs=2e-3)
    assert model.log_probabilities([("c",)])[0] == -np.inf


def test_the_ngram_order_reaches_a_distant_dependence():
    assert NGram.tuned([tuple("axxa"), tuple("bxxb")] * 50).order >= 4


def test_short_sentences_of_abstracts():
    abstract = (
        "The aim, in short, is clear. It is led by Prof. Smith of Yale. It costs 3 dollars. "
        "This sentence has a good many more words than the limit allows. Work starts in May."
    )
    materials = CorpusSources({1: [abstract] * 2, 2: [abstract, "The end is near. And so"]}, [])
    assert nsf_sentences(materials, [1], [2], 10).content == {
        "train": ["The aim , in short , is clear .", "Work starts in May ."],
        "test": ["The end is near ."],
    }


def test_held_out_sentences_are_counted(tmp_path):
    (tmp_path / "a.txt").touch()
    test = ["He is walking .", "I am walking .", "I am walking .", "It rains ."]
    corpus = {"train": list(map(" ".join, slides.SENTENCES)), "test": test}
    row = rows_of(corpus, tmp_path, texts=[{"kind": "text", "train_files": "a.txt"}]).iloc[0]
    assert list(row[["test_seen", "test_reached", "test_reached_new", "test_parsed"]]) == [
        1,
        3,
        2,
        3,
    ]
    with pytest.raises(InputError, match="only 12 sentences"):
        check(ToricSettings(part="text", source="a", train_size=13), corpus | {"test": []})


def test_recall_and_precision_can_fail():
    """With no price on size the learner keeps the sentences whole; with a high one it mixes all."""
    language = [{"language": "scan", "train_size": 40, "steps": 5}]
    timid, bold = (
        rows_of(languages=language, learner={"penalty": penalty, "effort": 0.2}).iloc[0]
        for penalty in (0.001, 20)
    )
    assert (timid["recall"], timid["precision"]) == (0, None)
    assert bold["precision"] < 0.9


def test_a_bare_study_needs_no_data():
    runs = list(ToricStudy().plan(None))
    assert {run.columns["part"] for run in runs} == {"exact", "slides"}
    assert not any(run.recipe for run in runs)
    assert tuple(CASES) == EXACT_CASES


def test_a_study_past_the_limit_of_runs_is_not_planned_to_its_end(tmp_path, monkeypatch):
    monkeypatch.setattr("shufflelab.pipeline.study.MAX_RUNS", 50)
    study = ToricStudy.model_validate({"known": [{"grammar": "plain"}], "repeats": 10**9})
    with pytest.raises(InputError, match="limit of 50 runs"):
        StudyPlan(study, tmp_path, tmp_path)


def test_the_shipped_study_has_each_run_once():
    path = shipped_studies()["toric"]
    assert (
        not pd.DataFrame(r.columns for r in load_study(path).plan(path.parent)).duplicated().any()
    )


def test_a_study_runs_through_the_workflow(shufflelab, tmp_path):
    (tmp_path / "mine.txt").write_text("\n".join(map(" ".join, slides.SENTENCES + slides.LISTED)))
    (tmp_path / "g.txt").write_text(str(slides.GRAMMAR))
    (tmp_path / "small.yaml").write_text(
        "kind: toric\nrepeats: 1\nexact: true\nslides: {steps: 20}\n"
        "known: [{grammar: [random, g.txt], train_size: [20, 40], steps: [1, 5]}]\n"
        "languages: [{language: anbn, train_size: [5, 30]}, {language: grid-5}]\n"
        "learner: {effort: 0.1}\n"
        "claims: [{text: Whole., metric: recall, at_least: 1, at: {source: grid-5}, "
        "interval: false}]\n"
        "texts: [{kind: text, train_files: mine.txt}]\n"
    )
    shufflelab("run", "small.yaml", "--cores", "1")
    folder = tmp_path / "results" / "small"
    assert {path.stem for path in folder.glob("figures/*.png")} == {
        "sample-size",
        "chain-length",
        "languages",
    }
    assert {path.stem for path in folder.glob("tables/*.md")} == {
        *("total-variation", "missing-mass", "slides", "learned", "text", "examples", "exact"),
        *("languages", "claims"),
    }
    results = open_results(folder)
    assert list(pd.read_csv(folder / "tables" / "claims.csv")["verdict"]) == ["holds"] * 3
    # Any one part is a study too.
    for part, runs in results.runs.groupby("part"):
        alone = replace(results, runs=runs.dropna(axis="columns", how="all"))
        assert summary(alone)["runs"].sum() == len(runs)
        assert list(tables(alone))
        assert bool(list(figures(alone, PlotOptions()))) == (part in ("known", "language"))
        assert ("recall" in introduction(alone).glossary) == (part == "language")
    # Chains that all time out leave the baselines to show.
    late = results.runs.copy()
    late.loc[late["steps"].notna(), ["status", "total_variation"]] = "timeout", np.nan
    assert "empirical" in next(tables(replace(results, runs=late))).frame


def verdicts(rows):
    results = invented(
        pd.DataFrame({"status": "ok"} | row for row in rows), {"study": {"kind": "toric"}}
    )
    return [finding.verdict for _, finding in decide(list(claims(results)))]


@pytest.mark.parametrize(
    ("failures", "caught", "status", "verdict"),
    [
        (0, 5, "ok", "holds"),
        (1, 5, "ok", "fails"),
        (0, 0, "ok", "undecided"),
        (0, 5, "error", "undecided"),
    ],
)
def test_verdicts_on_the_proposition(failures, caught, status, verdict):
    rows = [
        {"part": "exact", "source": source, "moves": 9, "sentences": 9}
        | {"irreversible_moves": count, "biased_sentences": count}
        for source, count in (("slides-2", failures), ("control", caught), ("layered", 0))
    ]
    rows[-1]["status"] = status
    assert verdicts(rows) == [verdict] * 2


@pytest.mark.parametrize(("gain", "verdict"), [(0.1, "holds"), (-0.1, "fails"), (0, "undecided")])
def test_verdicts_on_the_comparisons(gain, verdict):
    rivals = dict.fromkeys(["empirical", "ngram", "pcfg-learned"])
    rows = [
        {"part": "known", "source": source, "repeat": repeat, "train_size": 2000}
        | {"estimator": name, "steps": steps}
        | {"total_variation": 0.3 - (gain + 0.01 * (-1) ** repeat if steps else 0)}
        for source, repeat in product(["plain", "random"], range(10))
        for name, steps in (rivals | {"chain-true": 100, "chain-learned": 100}).items()
    ]
    assert verdicts(rows) == [verdict] * 5
