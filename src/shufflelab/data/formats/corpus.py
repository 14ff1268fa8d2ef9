"""A user's labelled strings as a study's corpus."""

from statistics import median_low
from typing import Any

from shufflelab.data.corpus import Corpus, CorpusSources
from shufflelab.data.formats.reading import LabelledStrings, read_sample
from shufflelab.data.formats.records import Layout


def labelled_strings(
    sources: CorpusSources, roles: list[str], positive: str | None, layout: dict[str, Any]
) -> Corpus:
    """`roles` has the study's key for each of the files."""
    files = dict(zip(roles, sources.files, strict=True))
    options = Layout(**layout, in_study=True)
    sample = read_sample(files["file"], files.get("negatives"), options, positive)
    parts = {"all": sample}
    if "test_file" in files:
        paths = files["test_file"], files.get("test_negatives")
        parts = {"train": sample, "test": read_sample(*paths, options, classes=sample.classes)}
    return Corpus(
        {name: {"strings": s.strings, "positive": s.positive} for name, s in parts.items()},
        [{"part": name} | _statistics(part) for name, part in parts.items()],
    )


def _statistics(sample: LabelledStrings) -> dict[str, Any]:
    lengths = list(map(len, sample.strings))
    return {
        "strings": len(lengths),
        "distinct": len({s if isinstance(s, str) else tuple(s) for s in sample.strings}),
        "positive_label": sample.classes.positive,
        "positives": sum(sample.positive),
        "symbols": len(set().union(*sample.strings)),
        "median_length": median_low(lengths),
        "longest": max(lengths),
    }
