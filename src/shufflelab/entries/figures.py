"""The options of figures."""

import re
from collections.abc import Iterable, Mapping
from math import ceil, inf
from pathlib import Path
from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import AfterValidator, BeforeValidator, Field, ValidationError, model_validator

from shufflelab.common.errors import InputError, suggestion
from shufflelab.common.sections import Axis, Encoding, Section, existing_file

KINDS = ("line", "points", "bars", "difference", "heatmap", "sample-complexity")
BANDS = ("auto", "quartiles", "ci", "se", "none")
STYLES = ("paper", "talk")
FORMATS = ("pdf", "png", "svg")
ONE_PANEL = "none"
"""The value of `facet` that asks for no panels."""
MAX_PANELS = 36
APPEARANCE = ("width", "height", "font_size", "style", "footer", "labels", "formats")
"""The options that suit every figure of every kind of study."""

# Its width, in heights of a line of type.
_SHORTEST_FOOTER = 20
_OF_SOME_KINDS = {
    "value": ("heatmap",),
    "error": ("sample-complexity",),
    "share": ("sample-complexity",),
    "band": ("line", "bars"),
    "along": ("line",),
    "baseline": ("difference",),
    "pool": ("line", "points", "bars", "difference", "heatmap"),
    "error_bars": ("line", "difference"),
    "average": ("line", "points", "bars", "heatmap"),
    "majority": ("line", "points", "bars", "difference"),
    "log_x": ("line", "points", "difference", "sample-complexity"),
    "log_y": ("line", "points", "bars", "sample-complexity"),
    **dict.fromkeys(
        ("x_limits", "y_limits", "colors"),
        ("line", "points", "bars", "difference", "sample-complexity"),
    ),
}


def no_such(typed: object, choices: Iterable[str], what: str = "") -> str:
    """A message with every valid choice, and the nearest if one is near."""
    known = list(dict.fromkeys(choices))
    listed = f"Choose from: {', '.join(known)}." if known else "There are none here."
    near = suggestion(typed, known)
    return f"there is no {what}{typed!r}. {near + ' ' if near.endswith('?') else ''}{listed}"


def _one_of(*choices: str) -> AfterValidator:
    def check(typed: str) -> str:
        if typed not in choices:
            raise ValueError(no_such(typed, choices))
        return typed

    return AfterValidator(check)


def _ascending(limits: Any) -> Any:
    if not isinstance(limits, list) or len(limits) != 2:
        raise ValueError("write [least, most], as in [0, 0.5]")
    if all(isinstance(end, int | float) for end in limits) and limits[0] >= limits[1]:
        raise ValueError("the first limit must be below the second")
    return limits


def _colour(text: str) -> str:
    from matplotlib.colors import is_color_like

    if not is_color_like(text):
        raise ValueError(f"{text!r} is no colour. Write a name such as navy, or '#0072B2'")
    return text


Options = TypeVar("Options", bound=Section)
Inches = Annotated[float, Field(ge=1, le=40)]
Limits = Annotated[list[float | None], BeforeValidator(_ascending)]


class PlotOptions(Section):
    """The keys of `figures.custom`, the flags of `plot` and the keywords of `results.figure`.

    docs/figures.md describes each. None stands for a choice that follows from the results.
    """

    kind: Annotated[str, _one_of(*KINDS)] = "line"
    x: str | None = None
    y: Axis[str] | None = None
    value: str | None = None
    along: str | None = None
    facet: str | None = None
    pool: Axis[str] | None = None
    columns: Annotated[int, Field(ge=1, le=12)] | None = None
    at: dict[str, Axis[bool | int | float | str]] = {}
    learners: Axis[str] | None = None
    baseline: str | None = None
    majority: bool = True
    average: Annotated[str, _one_of("median", "mean")] | None = None
    # In Python, band=None can only mean no band.
    band: Annotated[
        str,
        BeforeValidator(lambda band: "none" if band in (None, False) else band),
        _one_of(*BANDS),
    ] = "auto"
    error_bars: bool | None = None
    error: Annotated[float, Field(ge=0, lt=1)] = 0.05
    share: Annotated[float, Field(gt=0, le=1)] = 0.9
    log_x: bool | None = None
    log_y: bool | None = None
    x_limits: Limits | None = None
    y_limits: Limits | None = None
    title: str | None = None
    labels: dict[str, str] = {}
    colors: dict[str, Annotated[str, AfterValidator(_colour)]] = {}
    order: Axis[str] | None = None
    width: Inches | None = None
    height: Inches | None = None
    font_size: Annotated[float, Field(ge=4, le=48)] | None = None
    style: str = "paper"
    footer: bool = True
    formats: Axis[Annotated[str, _one_of(*FORMATS)]] = ["pdf", "png"]

    @model_validator(mode="before")
    @classmethod
    def _plain_values(cls, data: Any) -> Any:
        """Python callers write tuples and paths where a study file has lists and text."""
        if not isinstance(data, dict):
            return data
        if unknown := [key for key in data if key not in cls.model_fields]:
            raise ValueError(no_such(unknown[0], cls.model_fields, "option "))
        return {key: _plain(value) for key, value in data.items()}

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        for name in self.model_dump(exclude_defaults=True):
            if self.kind not in (kinds := _OF_SOME_KINDS.get(name, KINDS)):
                raise ValueError(f"{name}: not for kind {self.kind}; it suits {', '.join(kinds)}")
        if self.kind in ("difference", "heatmap", "sample-complexity") and len(self.y or ()) > 1:
            raise ValueError(f"y: kind {self.kind} takes one name")
        if self.along and (not self.x or len(self.y or ()) > 1):
            raise ValueError("along: give one measure as x, such as fit_seconds, and one as y")
        drawn = [self.x, self.along, self.facet, *(self.y or ())]
        if twice := [name for name in self.pool or () if name in drawn]:
            raise ValueError(f"pool: {twice[0]!r} is drawn, so it cannot be averaged over")
        if (self.band, self.average) == ("se", "median"):
            raise ValueError("band: se is the standard error of a mean; use quartiles or ci")
        return self

    @classmethod
    def parse(cls, given: Mapping[str, Any]) -> Self:
        """The options, or a one-line `InputError` that names the first bad one."""
        return parse_options(cls, given)

    def is_too_small(self, panels: int) -> bool:
        """Whether even the least text that so many panels carry would fill the figure."""
        if self.style not in STYLES and not self.font_size:
            return False
        line = (self.font_size or (14 if self.style == "talk" else 9)) / 72
        columns = min(self.columns or panels, panels)
        # Each row has the labels of its ticks and of its axis.
        lines = 2.5 * ceil(panels / columns) + (self.kind != "heatmap")
        if self.footer and self.width:
            lines += ceil(_SHORTEST_FOOTER * line / self.width)
        return lines * line >= (self.height or inf) or 2.5 * line >= (self.width or inf)

    def check_learners(self, known: Iterable[str]) -> None:
        """Refuse a name in `learners`, `order` or `colors` that is not among `known`."""
        known = sorted(known)
        for option in ("learners", "order", "colors"):
            for name in getattr(self, option) or ():
                if name not in known:
                    raise InputError(f"{option}: {no_such(name, known)}")


def parse_options(model: type[Options], given: Mapping[str, Any]) -> Options:
    """The options of a figure or table, as they are given in Python or as flags."""
    try:
        return model.model_validate(_plain(dict(given)))
    except ValidationError as error:
        problem: Any = error.errors()[0]
    if problem["type"] == "value_error":
        message = str(problem["ctx"]["error"])
    else:
        message = f"{problem['msg'].removeprefix('Input ')}, not {problem['input']!r}"
    raise InputError(": ".join([*map(str, problem["loc"][:1]), message.rstrip(".") + "."]))


def _plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, tuple | list):
        return [_plain(item) for item in value]
    if hasattr(value, "tolist"):
        return value.tolist()
    return str(value) if isinstance(value, Path) else value


class Figures(Section):
    """A study's figures. None of these keys affects a run."""

    x: str | None = None
    average: Literal["median", "mean"] | None = None
    """Of figures and tables. By default the median, but the mean in the user's own tables."""
    time: Literal["line", "bars"] | None = None
    """How the figure `main` draws the time to fit. By default as a line."""
    overlay: str | None = None
    """A CSV file of values from elsewhere, to draw over the results."""
    overlay_encoding: Encoding = "utf-8-sig"
    custom: Annotated[dict[str, PlotOptions], Field(max_length=50)] | None = None
    """More figures, by name."""

    def report_facts(self, folder: Path, learners: Iterable[str]) -> dict[str, Any]:
        """Check the custom figures before any run, and keep their style files with the results."""
        known, styles = {*learners, "majority"}, {}
        for name, options in (self.custom or {}).items():
            try:
                options.check_learners(known)
                if options.style not in STYLES:
                    styles[options.style] = read_style(options.style, folder)
            except InputError as error:
                raise InputError(f"figures.custom.{name}.{error}") from None
        return {"styles": styles} if styles else {}


def read_style(name: str, folder: Path = Path()) -> dict[str, str]:
    """The settings in a matplotlib style file, each checked by matplotlib."""
    from matplotlib import RcParams

    try:
        lines = existing_file(name, folder).read_text(encoding="utf-8-sig").splitlines()
    except InputError:
        raise InputError(f"style: {no_such(name, [*STYLES, 'the path of a style file'])}") from None
    except UnicodeDecodeError:
        raise InputError(f"style: {name} is not UTF-8 text. Save it as UTF-8.") from None
    # matplotlib's own reader only logs a bad line, and the figure would come out wrong.
    settings = {}
    for number, line in enumerate(lines, 1):
        key, _, value = re.split(r'#(?=(?:[^"]*"[^"]*")*[^"]*$)', line)[0].partition(":")
        if key := key.strip():
            settings[key] = value.strip().removeprefix('"').removesuffix('"')
            try:
                RcParams({key: settings[key]})
            except (KeyError, ValueError):
                problem = f"matplotlib does not accept {line.strip()[:60]!r}"
                raise InputError(f"style: {name}, line {number}: {problem}.") from None
    return settings
