"""XES event logs (IEEE 1849): each trace is a string, and its events are the symbols."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from xml.parsers import expat

from shufflelab.common.errors import InputError, suggestion
from shufflelab.common.sheets import shorten
from shufflelab.data.formats.xes_classifiers import NAME, choose_classifier
from shufflelab.data.inputs.chronology import contradiction
from shufflelab.data.inputs.layout import Layout
from shufflelab.data.inputs.lifecycle import TRANSITION, chosen_events, repetition_warning
from shufflelab.data.inputs.order import in_order
from shufflelab.data.inputs.records import Records, Time
from shufflelab.data.inputs.source import Source
from shufflelab.data.inputs.xml_safety import safe_parser

_TIMESTAMP = "time:timestamp"
_START = re.compile(
    r"\s*(?:<\?xml\s|<!--|<!DOCTYPE\s+log|<(?:\w+:)?log[\s>].*<(?:\w+:)?trace)", re.S
)


@dataclass
class _Element:
    """A trace or an event."""

    kind: str
    """What messages call it: "case" or "event"."""
    line: int
    attributes: dict[str, str] = field(default_factory=dict)
    events: list["_Element"] = field(default_factory=list)


def recognises(source: Source) -> bool:
    # Without other bytes than ASCII's, this also sees through a byte order mark and UTF-16.
    start = source.content[:20_000].replace(b"\0", b"").decode("ascii", "ignore")
    return source.suffix == ".xes" or bool(_START.match(start))


def read(source: Source) -> Records:
    layout, learned = source.layout, source.learned_from
    # A model that was learned from a table names that table's columns, not attributes.
    if learned and not layout.is_event_log and not learned.case_column:
        layout = Layout(event_column=learned.event_column, order_column=learned.order_column)
    traces, classifiers = _parse(source)
    events = [event for trace in traces for event in trace.events]
    present = {key for event in events for key in event.attributes}
    classifier, warnings = choose_classifier(classifiers, present, layout.event_column, source)
    symbols, about_gaps = _symbols(events, classifier, source)
    warnings += about_gaps
    rows = iter(range(len(events)))
    cases = [[next(rows) for _ in trace.events] for trace in traces]
    transitions = [event.attributes.get(TRANSITION, "") for event in events]
    cases = chosen_events(cases, transitions, source)
    if TRANSITION not in classifier:
        warnings += repetition_warning(transitions, source)
    if layout.order_column and events:
        keys = [_values(events, key, "order", source) for key in layout.order_column]
        error = source.row_error([event.line for event in events])
        cases = in_order(cases, keys, error, source.layout)
    elif _TIMESTAMP in present:
        warnings += _disorder_warning(events, cases, source)
    label_key = _case_key(traces, layout.label_column or "label")
    names = [trace.attributes.get(NAME, str(index)) for index, trace in enumerate(traces, 1)]
    columns: list[tuple[str, Sequence[str]]] = [("case", names)]
    labels = []
    if source.needs_labels:
        labels = _values(traces, label_key, "label", source)
    elif any(label_key in trace.attributes for trace in traces):
        columns.append((label_key, [trace.attributes.get(label_key, "") for trace in traces]))
    strings = [[symbols[row] for row in case] for case in cases]
    groups = []
    if layout.group_column:
        groups = _values(traces, _case_key(traces, layout.group_column), "group", source)
    times = _times(traces, layout.time_column, source) if layout.time_column else []
    lines = [trace.line for trace in traces]
    return Records(
        source.path,
        strings,
        lines,
        labels,
        columns,
        warnings,
        groups=groups,
        times=times,
        settled={"classifier": classifier},
    )


def _symbols(
    events: list[_Element], classifier: list[str], source: Source
) -> tuple[list[str], list[str]]:
    """Each event's symbol, and a warning if one lacks a part. OpenXES too leaves that empty."""
    parts = [[event.attributes.get(key, "") for event in events] for key in classifier]
    symbols = list(map("+".join, zip(*parts, strict=True)))
    warnings = []
    for key, values in zip(classifier, parts, strict=True):
        if all(values):
            continue
        row = values.index("")
        if not any(values) or "+" * (len(parts) - 1) in symbols:
            raise _lack(events, key, "event", source)
        cause = (
            f"the event lacks the attribute {key!r}, so its symbol is {shorten(symbols[row])} "
            f"({values.count(''):,} of {len(events):,} events lack it)."
        )
        warnings.append(str(source.error(events[row].line, cause)))
    return symbols, warnings


def _disorder_warning(events: list[_Element], cases: list[list[int]], source: Source) -> list[str]:
    """Only a warning, since the standard says that the order of the file holds."""
    times = [event.attributes.get(_TIMESTAMP, "") for event in events]
    if not (found := contradiction(cases, [(_TIMESTAMP, times)], source.layout)):
        return []
    cause = (
        f"by its time, this event came before the one on line {events[found.previous_row].line}. "
        "The order of the file is kept; to sort by time, set "
        f"{source.layout.setting('order_column', _TIMESTAMP)}."
    )
    return [str(source.error(events[found.row].line, cause))]


def _case_key(traces: list[_Element], name: str) -> str:
    """pm4py's tables put "case:" before the attributes of a trace."""
    return name if any(name in trace.attributes for trace in traces) else name.removeprefix("case:")


def _times(traces: list[_Element], name: str, source: Source) -> list[list[Time]]:
    """Each trace's own time if it has one, and otherwise those of its events."""
    key, times = _case_key(traces, name), []
    for trace in traces:
        timed = [trace] if key in trace.attributes or not trace.events else trace.events
        cells = _values(timed, key, "time", source)
        times.append([Time(each.line, cell) for each, cell in zip(timed, cells, strict=True)])
    return times


def _parse(source: Source) -> tuple[list[_Element], dict[str, str]]:
    """The traces, and the keys of each classifier of events by its name."""
    classifiers: dict[str, str] = {}
    parser = safe_parser(source.path)
    # XML allows no blank line above its declaration.
    content = source.content.lstrip(b" \t\r\n")
    skipped = source.content.count(b"\n", 0, len(source.content) - len(content))
    traces: list[_Element] = []
    # For each open tag, its trace or event. Attributes nested in other attributes have neither.
    owners: list[_Element | None] = []

    def start(name: str, attributes: dict[str, str]) -> None:
        tag, parent, element = name.rpartition(":")[2], owners[-1] if owners else None, None
        line = skipped + parser.CurrentLineNumber
        if not owners and tag != "log":
            cause = f"this is XML, but not XES: it starts with <{tag:.40}> in place of <log>."
            raise source.error(line, cause)
        if tag == "trace" and len(owners) == 1:
            traces.append(element := _Element("case", line))
        elif tag == "classifier" and len(owners) == 1:
            keys = attributes.get("keys", "").strip()
            if keys and attributes.get("scope", "event") == "event":
                classifiers.setdefault(attributes.get("name", keys), keys)
        elif tag == "event" and len(owners) == 1:
            raise source.error(line, "the event is outside any trace, which is not supported.")
        elif parent and tag == "event" and len(owners) == 2:
            parent.events.append(element := _Element("event", line))
        elif parent and "key" in attributes:
            parent.attributes[attributes["key"]] = attributes.get("value", "").strip()
        owners.append(element)

    parser.StartElementHandler = start
    parser.EndElementHandler = lambda _: owners.pop()
    try:
        parser.Parse(content, True)
    except InputError:
        raise
    except expat.ExpatError as error:
        cause = f"the XML is damaged: {expat.ErrorString(error.code)}."
        raise source.error(skipped + error.lineno, cause) from None
    except (LookupError, ValueError):
        raise source.error(1, "the XML's encoding is not supported. Save it as UTF-8.") from None
    return traces, classifiers


def _values(elements: list[_Element], key: str, role: str, source: Source) -> list[str]:
    """An attribute that all these must have. `role` is the word before `_column` in its flag."""
    values = [element.attributes.get(key, "") for element in elements]
    if not all(values):
        raise _lack(elements, key, role, source)
    return values


def _lack(elements: list[_Element], key: str, role: str, source: Source) -> InputError:
    """The error for an attribute that some or all of these lack."""
    values = [element.attributes.get(key, "") for element in elements]
    lacking, option = elements[values.index("")], source.layout.option(f"{role}_column")
    line, kind = lacking.line, lacking.kind
    if any(values):
        remedy = f"Add it, remove the {kind}, or name another with {option}."
        return source.error(line, f"the {kind} lacks the attribute {key!r}. {remedy}")
    present = {name for element in elements for name in element.attributes}
    hint = suggestion(key, sorted(present)[:40]) if present else ""
    remedy = f"Name the right one with {option}. {hint}"
    return source.error(line, f"no {kind} has the attribute {key!r}. {remedy}".strip())
