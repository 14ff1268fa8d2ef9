"""Running studies and working with their results from Python."""

import json
import os
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from shufflelab.analysis.paired import paired
from shufflelab.analysis.pairing import each_filtered, with_series
from shufflelab.analysis.ranks import ranking
from shufflelab.analysis.results import Results
from shufflelab.common.errors import InputError, suggestion
from shufflelab.common.messages import ERROR, WARNING, say
from shufflelab.language.strings import String
from shufflelab.pipeline.experiments import EXPERIMENTS
from shufflelab.pipeline.opening import open_together
from shufflelab.workflow.launch import run_studies

if TYPE_CHECKING:
    from matplotlib.figure import Figure

PathLike = str | os.PathLike[str]


@dataclass(frozen=True)
class Replay:
    """One run's data and fitted model, as `results.replay` returns them.

    Attributes
    ----------
    train, test : list of str, or list of lists of tokens
        The training and the test strings.
    train_labels, test_labels : ndarray of int
        Their classes, as the numbers that the learner saw. The training labels include the noise.
    model : classifier
        The learner, seeded and fitted as in the study.
    classes : list of str
        The name of the class that each number stands for.

    Examples
    --------
    >>> results = load_results("results/reference/quickstart")
    >>> run = results.replay(results.runs["run_id"][0])
    >>> len(run.train) == len(run.train_labels), run.model
    (True, GreedyLearner(positive_label=1))
    """

    train: list[String] = field(repr=False)
    train_labels: NDArray[np.int64] = field(repr=False)
    test: list[String] = field(repr=False)
    test_labels: NDArray[np.int64] = field(repr=False)
    model: Any
    classes: list[str] = field(default_factory=list, repr=False)


class StudyResults(Results):
    """A finished study, as `load_results` and `run_study` return it.

    Attributes
    ----------
    runs : DataFrame
        A row for each run, as in `runs.csv`.
    provenance : dict
        The content of `provenance.json`: the study, versions and digests of the data.
    folder : Path
        The result folder.

    Examples
    --------
    >>> results = load_results("results/reference/paper")
    >>> sorted(set(results.runs["learner"]))
    ['greedy', 'kernel', 'majority']
    """

    @cached_property
    def provenance(self) -> dict[str, Any]:
        return self.record.as_json()

    def __repr__(self) -> str:
        return f"<results of {self.name}: {len(self.runs):,} runs in {self.folder}>"

    def paired(self, baseline: str | None = None, metric: str = "test_error") -> pd.DataFrame:
        """Compare each learner with a baseline on the same data, as `tables/paired.csv` does.

        Parameters
        ----------
        baseline : str, default=None
            A learner's id. By default it is the study's `baseline`, or else its first learner.
            Among several folders, a study's name compares each learner with itself in that study.
        metric : str, default="test_error"
            A column of `runs`.

        Returns
        -------
        DataFrame
            For each grid point and learner: the mean difference with its interval, wins, ties and
            losses, and the same test's p-value before and after Holm's correction.
        """
        return paired(self, baseline, metric)

    def ranks(
        self,
        metric: str = "test_error",
        *,
        learners: Sequence[str] | None = None,
        at: Mapping[str, Any] | None = None,
        baseline: str | None = None,
        prefer: str | None = None,
        pairs: bool = False,
    ) -> pd.DataFrame:
        """Rank the learners over three or more corpora, as `tables/ranks.csv` does.

        It warns if there are too few corpora for any difference to be significant.

        Parameters
        ----------
        metric : str, default="test_error"
            A column of `runs`, or "test_accuracy".
        learners : list of str, default=None
            Those to rank; by default all.
        at : dict, default=None
            The runs to use, as in `{"train_size": 1.0}`. Other axes are averaged over.
        baseline : str, default=None
            Whom wins are counted against; by default the study's baseline or first learner.
        prefer : str, default=None
            "higher" or "lower", where the metric does not say which is better.
        pairs : bool, default=False
            Give a row for each pair of learners instead, as `tables/ranks-pairs.csv` does.

        Returns
        -------
        DataFrame
            For each learner, the best first: `mean_rank`; the metric's `mean`; `wins`, `ties`,
            `losses`, `p_holm` and `differs`, against the `baseline`; and `p_friedman`.
        """
        runs, axes = self.runs, self.record.axis_columns
        if axis := min({*(at or ())} - {*axes}, default=""):
            raise InputError(f"at: there is no axis {axis!r}. {suggestion(axis, axes)}")
        if at and "learner" in runs:
            chosen = {axis: np.atleast_1d(values).tolist() for axis, values in at.items()}
            runs = each_filtered(with_series(runs), chosen)
        found = ranking(self, runs, metric, learners, baseline, prefer)
        if found.shortage:
            warnings.warn(found.shortage, stacklevel=2)
        return found.pairs if pairs else found.table

    def figure(self, name: str | None = None, **options: Any) -> "Figure":
        """Draw a figure, to look at, change or save.

        Parameters
        ----------
        name : str, default=None
            One of the study's own figures, such as "main". Without it, the options describe one.
            The figure "ranks" takes its measure as `y`.
        **options
            Those of `figures.custom` in a study file, such as `x`, `y`, `kind` and `width`.

        Returns
        -------
        matplotlib.figure.Figure
        """
        from shufflelab.reporting.figures.files import draw_figure
        from shufflelab.reporting.rankings import by_measure

        results, name, given = by_measure(self, name, options)
        return draw_figure(results, EXPERIMENTS[self.study.kind].reporter(), name, **given)

    def table(self, name: str | None = None, **options: Any) -> pd.DataFrame:
        """Make a table of one measure, as an entry of a study's `tables` does.

        Parameters
        ----------
        name : str, default=None
            An entry of the study's `tables`, to which the options are added.
        **options
            The keys of such an entry, such as `metric`, `pool`, `rows` and `columns`.

        Returns
        -------
        DataFrame
            The entries as they are printed. Its `attrs` hold the `caption`, and the table with
            its bold entries and stars as `markdown` and as `latex`.
        """
        from shufflelab.experiments.learners.asked_table import asked_table

        return asked_table(self, name, options)

    def predictions(self, run_id: str) -> pd.DataFrame:
        """What a run on labelled strings answered for each of its test strings.

        Parameters
        ----------
        run_id : str
            A value of the column `run_id`.

        Returns
        -------
        DataFrame
            `row` is the string's place among those of its file, from 0. `label` and `predicted`
            are classes, named as in the file. A learner that has them adds `score` and
            `probability_CLASS` columns.
        """
        return self.predictions_of(run_id).as_frame(self.class_names(run_id))

    def replay(
        self, run_id: str, nsf_source: PathLike | None = None, data_source: PathLike | None = None
    ) -> Replay:
        """Draw a run's data again, and fit its learner with the same seed.

        A learner of the user's is imported from the copy in the result folder, so this runs that
        folder's code. That copy is not left imported, so such a model cannot be pickled.

        Parameters
        ----------
        run_id : str
            A value of the column `run_id`, in a study of the kind `learners`.
        nsf_source : str or path, default=None
            A URL, folder or zip file with the NSF archive, if the study's cache is not at hand.
        data_source : str or path, default=None
            A folder with the study's data files, if they are not where they were.

        Returns
        -------
        Replay
        """
        from shufflelab.experiments.learners.replay import recovered_run
        from shufflelab.experiments.learners.run import fit_on

        archive = os.fspath(nsf_source) if nsf_source else None
        files = Path(data_source) if data_source else None
        origin = self.origins.get(run_id, (self, run_id))
        with recovered_run(*origin, None, archive, files) as (settings, split):
            model = fit_on(settings, split).model
        train, test = split.train_labels.astype(np.int64), split.test_labels.astype(np.int64)
        return Replay(list(split.train), train, list(split.test), test, model, split.names)


def load_results(folder: PathLike, *others: PathLike) -> StudyResults:
    """Read one or more folders of results, of this release or an earlier one.

    Parameters
    ----------
    folder : str or path
        A folder with `runs.csv` and `provenance.json`.
    *others : str or path
        More studies of learners. All runs are then one table, whose column `study` names their
        folder, and runs on the same data are paired.

    Returns
    -------
    StudyResults

    Examples
    --------
    >>> results = load_results("results/reference/paper")
    >>> len(results.runs), results.paired(baseline="kernel")["pairs"].max().item()
    (180, 10)
    """
    read = open_together([Path(each).expanduser().absolute() for each in (folder, *others)])
    return StudyResults(read.runs, read.record, read.kind, read.folder, read.origins)


def _plain(value: object) -> object:
    """An array, a range or a path as a study file would have it."""
    is_array = isinstance(value, range) or hasattr(value, "tolist")
    return np.asarray(value).tolist() if is_array else str(value)


def run_study(
    study: PathLike,
    *,
    set: Mapping[str, Any] | None = None,
    recompute: bool | Sequence[str] = False,
    nsf_source: PathLike | None = None,
    data_source: PathLike | None = None,
    output: PathLike = "results",
    cache: PathLike = ".shufflelab",
    cores: int | None = None,
    overwrite: bool = False,
) -> StudyResults:
    """Run a study as `shufflelab run` does, and return its results.

    Failed runs are rows of the results, and cause a warning.

    Parameters
    ----------
    study : str or path
        A study file, or the name of a shipped study.
    set : dict, default=None
        Keys of the study to change, such as `{"repeats": 3, "grid.n": [16, 24]}`.
    recompute : bool or list of str, default=False
        Compute finished runs again: all of them, or those of these learners.
    nsf_source : str or path, default=None
        A URL, folder or zip file with the NSF archive, in place of its public addresses.
    data_source : str or path, default=None
        A folder with copies of the data files that the study names by URL.
    output : str or path, default="results"
        The study gets a folder of its own name in this one.
    cache : str or path, default=".shufflelab"
        The folder that keeps downloads and finished runs.
    cores : int, default=None
        How many jobs run at once; by default one for each core.
    overwrite : bool, default=False
        Replace another study's results, and files that shufflelab did not write.

    Returns
    -------
    StudyResults

    Raises
    ------
    ValueError
        If the study is refused or cannot finish. The message names the cause.

    Examples
    --------
    >>> results = run_study("quickstart", set={"repeats": 3})  # doctest: +SKIP
    >>> results.figure(x="n", y="test_error", width=3.3).savefig("error.pdf")  # doctest: +SKIP
    """
    if os.fspath(study) == "all":
        raise InputError("run_study takes one study. Name it, or use `shufflelab run all`.")
    changes = [f"{key}={json.dumps(value, default=_plain)}" for key, value in (set or {}).items()]
    config = {
        "study": study,
        "set": changes,
        "recompute": recompute if isinstance(recompute, bool | str) else list(recompute),
        "nsf_source": nsf_source,
        "data_source": data_source,
        "output": output,
        "cache": cache,
        "overwrite": overwrite,
    }
    ending = run_studies(config, ["--cores", str(cores)] if cores else [])
    errors = [line.removeprefix(ERROR) for line in ending.messages if line.startswith(ERROR)]
    if not ending.is_finished:
        raise InputError("\n".join(errors))
    for line in ending.messages:
        if line.startswith((ERROR, WARNING)):
            warnings.warn(line.removeprefix(ERROR).removeprefix(WARNING), stacklevel=2)
        else:
            say(line)
    return load_results(Path(output, ending.settings.studies[0].stem))
