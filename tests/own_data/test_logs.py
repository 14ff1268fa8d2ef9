"""Event logs whose order, classifier or life cycle can be read in more than one way."""

import re

import pytest

from shufflelab.common.errors import InputError
from shufflelab.data.inputs.layout import Layout
from shufflelab.data.reading import read_sample, read_strings

LOG = {"case_column": "case", "event_column": "event"}


def table(header, first, second):
    """The first case is ship and then pay, with these further cells."""
    return f"case,event,label,{header}\nA,ship,1,{first}\nA,pay,1,{second}\nB,pay,0,{first}\n"


@pytest.mark.parametrize(
    ("header", "later", "earlier", "named"),
    [
        ("at", "2024-01-11T09:00:00", "2024-01-10T09:00:00", "at"),
        ("at", "2024-01-11T09:00+00:00", "2024-01-11T10:00+02:00", "at"),
        ("at", "13.02.2024", "14.01.2024", "at"),
        ("at", "1/31/24 1:00 PM", "1/31/24 9:30 AM", "at"),
        ("at", "1-Feb-2024", "31-Jan-2024", "at"),
        ("timestamp", "1700000009", "1700000001", "timestamp"),
        ("StartTime", "1700000009", "1700000001", "StartTime"),
        ("date", "20240201", "20240131", "date"),
        ("day,clock", "2024-01-11,10:00", "2024-01-11,9:00", "clock"),
    ],
)
def test_times_that_contradict_the_rows_stop_the_reading(write, header, later, earlier, named):
    path = write("log.csv", table(header, later, earlier))
    with pytest.raises(InputError, match=f"line 3: .* on line 2.* --order-column {named},"):
        read_sample(path, None, Layout(**LOG))
    for column, events in ((named, ["pay", "ship"]), ("case", ["ship", "pay"])):
        assert read_sample(path, None, Layout(order_column=column, **LOG)).strings[0] == events


@pytest.mark.parametrize(
    ("header", "first", "second"),
    [
        ("at", "2024-01-11", "2024-01-11"),
        ("at", "2024-01-11", ""),
        ("at", "02/01/2024", "01/02/2024"),
        ("day,clock", "2024-01-11,23:00", "2024-01-12,01:00"),
        ("start,end", "09:00,17:00", "10:00,11:00"),
        ("response_time", "9", "3"),
        ("cost,note", "9,see 1-2", "3,room 1"),
    ],
)
def test_rows_that_fit_their_times_keep_their_order(write, header, first, second):
    sample = read_sample(write("log.csv", table(header, first, second)), None, Layout(**LOG))
    assert (sample.strings[0], sample.warnings) == (["ship", "pay"], [])


def xes(head, *events):
    """Two traces: these events, and the last alone."""
    tags = [
        "<event>" + "".join(f'<string key="{k}" value="{v}"/>' for k, v in e.items()) + "</event>\n"
        for e in events
    ]
    traces = (
        f'<trace><int key="label" value="{label}"/>\n{body}</trace>'
        for label, body in ((1, "".join(tags)), (0, tags[-1]))
    )
    return f"<log>{head}{''.join(traces)}</log>"


def classifier(name, keys):
    return f'<classifier name="{name}" keys="{keys}"/>'


PAY, SHIP = {"concept:name": "pay"}, {"concept:name": "ship"}
START, COMPLETE = {"lifecycle:transition": "start"}, {"lifecycle:transition": "COMPLETE"}
BOTH = classifier("Both", "concept:name lifecycle:transition")


@pytest.mark.parametrize(
    ("head", "events", "symbols", "warning"),
    [
        (
            classifier("Who", "by") + classifier("What", "concept:name"),
            [PAY | {"by": "desk"}, SHIP | {"by": "desk"}],
            ["desk", "desk"],
            "the classifier 'Who', which is 'by'. For 'What', set --event-column",
        ),
        (
            classifier("Step", "Step Name Step lifecycle:transition"),
            [{"Step Name": "a", "Step": "1"} | START, {"Step Name": "b", "Step": "2"} | START],
            ["a+1+start", "b+2+start"],
            "^$",
        ),
        (
            '<global scope="event"><string key="lifecycle:transition" value="x"/></global>' + BOTH,
            [PAY | START, SHIP],
            ["pay+start", "ship+"],
            "line 3: the event lacks the attribute 'lifecycle:transition'.*2 of 3",
        ),
        (BOTH, [PAY, SHIP], ["pay", "ship"], "^$"),
        (
            "",
            [PAY | {"time:timestamp": "2024-01-02"}, SHIP | {"time:timestamp": "2024-01-01"}],
            ["pay", "ship"],
            "line 3: .* before the one on line 2.* --order-column 'time:timestamp'",
        ),
    ],
)
def test_an_xes_log_s_symbols_and_what_is_said_of_them(write, head, events, symbols, warning):
    path = write("a.xes", xes(head, *events))
    sample = read_sample(path, None, Layout())
    assert sample.strings[0] == symbols
    assert re.search(warning, " ".join(sample.warnings))
    assert read_strings(path, Layout(), learned_from=sample.layout).strings == sample.strings


def test_an_event_with_no_part_of_its_symbol_is_refused(write):
    with pytest.raises(InputError, match="line 3: the event lacks the attribute 'concept:name'"):
        read_sample(write("a.xes", xes(BOTH, PAY | START, {})), None, Layout())


TWICE = [
    ("a.xes", xes("", PAY | START, PAY | COMPLETE, SHIP), {}),
    (
        "a.csv",
        "case,event,lifecycle:transition,label\nA,pay,start,1\nA,pay,complete,\nA,ship,,\n"
        "B,ship,,0\n",
        LOG,
    ),
]


@pytest.mark.parametrize(("name", "text", "options"), TWICE)
def test_a_start_and_an_end_are_not_read_as_one_activity_in_silence(write, name, text, options):
    def read(lifecycle):
        return read_sample(write(name, text), None, Layout(lifecycle=lifecycle, **options))

    (warning,) = read(None).warnings
    assert re.search("twice.* 'start' in 1 of 4 events.* --lifecycle complete", warning)
    assert (read("all").strings[0], read("all").warnings) == (["pay", "pay", "ship"], [])
    complete = read("complete")
    assert (complete.strings, complete.warnings) == ([["pay", "ship"], ["ship"]], [])
    new = read_strings(write(name, text), Layout(), learned_from=complete.layout)
    assert new.strings == complete.strings
    with pytest.raises(InputError, match=r"--lifecycle is 'done', but .* 'complete' or 'start'"):
        read("done")


@pytest.mark.parametrize(
    ("text", "options"), [("string,label\nab,1\nba,0\n", {}), (table("note", "x", "y"), LOG)]
)
def test_a_life_cycle_cannot_be_chosen_where_there_is_none(write, text, options):
    with pytest.raises(InputError, match="remove --lifecycle"):
        read_sample(write("a.csv", text), None, Layout(lifecycle="complete", **options))
