"""Bringing a result folder's figures up to date. Only those whose inputs have changed are drawn.

A figure's entry in the index has two digests: `runs`, of what all figures are drawn from, and
`made_from`, which adds its own options. matplotlib is loaded only if there is something to draw.
"""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from shufflelab.analysis import predictions
from shufflelab.analysis.results import Results
from shufflelab.analysis.sweep import file_names
from shufflelab.common.fingerprint import digest
from shufflelab.common.messages import warn
from shufflelab.common.states import digest_now
from shufflelab.entries.figures import STYLES, read_style
from shufflelab.entries.tables import TableOptions
from shufflelab.reporting.contents import Reporter
from shufflelab.reporting.figures.listing import INDEX, Entry, files_of, index_text, listed_figures
from shufflelab.reporting.rankings import by_measure, rank_entries

if TYPE_CHECKING:
    from shufflelab.reporting.figures.drawing import Drawing

_NOT_IN_ALL_FIGURES = {
    **dict.fromkeys(("study_file", "overrides", "commit", "packages", "installed"), True),
    **dict.fromkeys(("code", "files_read", "folders_listed", "created", "machine", "cache"), True),
    "study": {"tables": True, "figures": {"custom"}},
    "notes": {"styles"},
}


class FigureUpdate:
    """The files of `figures/` as they should be.

    Parameters
    ----------
    results, reporter : Results, Reporter
        The study, and its kind's figures.
    folder : Path
        The result folder to update.
    code : str
        A digest of the code that draws.
    is_intact : callable
        Whether a file in the folder may be kept, by its path there.

    Attributes
    ----------
    files : dict
        By path, each file's content, or None for one that stays as it is.
    faults : list of str
        A message for each of the study's figures that cannot be drawn.
    has_new_runs : bool
        Whether the figures in the folder showed other runs.
    """

    def __init__(
        self,
        results: Results,
        reporter: Reporter,
        folder: Path,
        code: str,
        is_intact: Callable[[str], bool],
    ) -> None:
        self._results, self._reporter = _for_figures(results), reporter
        self._folder, self._is_intact = folder, is_intact
        self._listed = {entry["name"]: entry for entry in listed_figures(folder)}
        self._runs, self._code = runs_digest(results), code
        self._entries: dict[str, Entry] = {}
        self.files: dict[str, str | bytes | None] = {}
        self.faults: list[str] = []
        self.has_new_runs = any(each.get("runs") != self._runs for each in self._listed.values())

        custom = results.study.figures.custom or {}
        names = file_names(custom)
        added = added_figures(results, folder)
        if len(results.ok):
            for name, options in zip(names, custom.values(), strict=True):
                self._custom(name, options.model_dump(mode="json"))
            self._standard({name.lower() for name in (*names, *added)})
        for name, entry in added.items():
            self._added(name, entry)
        self.files[INDEX] = index_text(self._entries.values())

    def _custom(self, name: str, options: dict[str, Any]) -> None:
        key = self._key(options, self._results.record.notes.styles.get(options["style"]))
        if not self._keep([name], key):
            self._draw_or_note(name, partial(self._one, self._results, name, {}), key)

    def _standard(self, taken: set[str]) -> None:
        """A kind of study draws its figures together, so they are kept or drawn together."""
        ranks = self._results.study.tables.items()
        key = self._key({name: options.model_dump(mode="json") for name, options in ranks})
        earlier = (each for each in self._listed.values() if each.get("made_from") == key)
        names = next(earlier, {}).get("drawn_with", ())
        if names and self._keep([name for name in names if name.lower() not in taken], key):
            return
        from shufflelab.reporting.figures.drawing import finished, standard_drawings

        drawings, faults_before = [], len(self.faults)
        try:
            for drawing in standard_drawings(self._results, self._reporter, {}):
                drawings.append(drawing)
        except ValueError as error:
            self.faults.append(f"{self._results.name}: a standard figure cannot be drawn: {error}")
        names = [drawing.plot.name for drawing in drawings]
        key = key if len(self.faults) == faults_before else ""
        for name, drawing in zip(names, drawings, strict=True):
            if name.lower() not in taken:
                draw = partial(finished, self._results, drawing)
                self._draw_or_note(name, draw, key, drawn_with=names)

    def _added(self, name: str, entry: Entry) -> None:
        """One from `plot --name`. It fails no study, and returns once it can be drawn again."""
        asked = entry["asked"]
        key = self._key(asked)
        if self._keep([name], key):
            return
        record = self._results.record
        notes = record.notes.changed(styles=record.notes.styles | asked["styles"])
        results = replace(self._results, record=record.changed(notes=notes))
        try:
            wanted = by_measure(results, asked["name"], asked["options"])
            self._draw(partial(self._one, *wanted), key, asked=asked)
        except ValueError as error:
            self._entries[name] = entry | {"files": [], "phone": "", "runs": self._runs}
            if files_of(entry):
                warn(f"{results.name}: the added figure {name} is left out for now: {error}")

    def _one(self, results: Results, name: str | None, given: Mapping[str, Any]) -> "Drawing":
        from shufflelab.reporting.figures.drawing import draw_one

        return draw_one(results, self._reporter, name, given, results.record.notes.styles)

    def _key(self, *options: object) -> str:
        return digest([self._runs, self._code, options])

    def _keep(self, names: list[str], key: str) -> bool:
        """Keep these figures if all of them are current."""
        entries = [self._listed.get(name, {}) for name in names]
        if any(entry.get("made_from") != key or not files_of(entry) for entry in entries):
            return False
        paths = [path for entry in entries for path in files_of(entry)]
        if not all(map(self._is_intact, paths)):
            return False
        self._entries |= dict(zip(names, entries, strict=True))
        self.files |= dict.fromkeys(paths)
        return True

    def _draw_or_note(
        self, name: str, draw: Callable[[], "Drawing"], key: str, **more: Any
    ) -> None:
        try:
            self._draw(draw, key, **more)
        except ValueError as error:  # matplotlib refuses with it too, as it does a bad formula.
            cause = " ".join(str(error).split()).removeprefix(f"figures.custom.{name}: ")
            self.faults.append(f"{self._results.name}: the figure {name} is not drawn: {cause}")

    def _draw(self, draw: Callable[[], "Drawing"], key: str, **more: Any) -> None:
        from shufflelab.reporting.figures.files import rendered

        entry, files = rendered(draw())
        self._entries[entry["name"]] = entry | {"runs": self._runs, "made_from": key, **more}
        self.files |= files


def request_of(name: str | None, given: Mapping[str, Any]) -> dict[str, Any]:
    """What the index keeps of a figure that the user adds, so that it can be drawn again."""
    style = given.get("style", STYLES[0])
    styles = {} if style in STYLES else {style: read_style(style)}
    return {"name": name, "options": dict(given), "styles": styles}


def added_figures(results: Results, folder: Path) -> dict[str, Entry]:
    """The entries of the figures that `plot` added, but for those that the user has deleted."""
    custom, added = file_names(results.study.figures.custom or {}), {}
    for entry in listed_figures(folder):
        name, options = entry["name"], entry.get("options", {})
        if "runs" not in entry and options.keys() & {"kind", "y"}:
            entry["asked"] = request_of(name, options)  # An earlier release drew it.
        paths = [folder / path for path in files_of(entry) if not path.endswith(".webp")]
        is_deleted = not all(path.exists() for path in paths if path.suffix == ".png")
        if "asked" in entry and name not in custom and not is_deleted:
            added[name] = entry
    return added


def runs_digest(results: Results) -> str:
    """Of the runs, and of all that every figure may say about them."""
    runs = results.runs
    rows = sha256(pd.util.hash_pandas_object(runs, index=False).to_numpy().tobytes()).hexdigest()
    record = _for_figures(results).record
    facts = record.model_dump(mode="json", exclude=_NOT_IN_ALL_FIGURES)  # type: ignore[arg-type]
    # A corpus's name in the cache depends on where the project is.
    facts["corpora"] = list(facts["corpora"].values())
    return digest([rows, list(runs), digest_now(results.folder / predictions.FILE), facts])


def _for_figures(results: Results) -> Results:
    """Without what only tables and pages show, so that no figure can depend on it."""
    plain = {"digits": TableOptions().digits}
    ranks = {name: each.model_copy(update=plain) for name, each in rank_entries(results).items()}
    return results.with_study(description="", claims=[], tables=ranks)
