"""What becomes of claims, tables and figures when `--set learners=…` leaves out some learners."""

import re
from collections.abc import Sequence
from typing import Any

from shufflelab.common.sections import as_list
from shufflelab.common.words import in_a_row
from shufflelab.entries.claims import StatedClaim
from shufflelab.evaluation.registry import LEARNERS
from shufflelab.experiments.learners.entries import LearnerEntry

Keys = dict[str, Any]

_SHOWN = ("metric", "x", "y", "value", "facet", "along")


def with_learners(study: Keys, before: Sequence[LearnerEntry], typed: Any) -> Keys:
    """The keys to change in a valid study. The `id` of one of its entries stands for that entry."""
    by_id = {e["id"]: e for e in study["learners"] if e.get("id") not in (None, *LEARNERS)}
    entries = [by_id.get(e, e) if isinstance(e, str) else e for e in as_list(typed)]
    listed = [entry if isinstance(entry, dict) else {"name": entry} for entry in entries]
    labels = [entry.get("id") or entry.get("name") for entry in listed]
    left_out = [entry for entry in before if entry.label not in labels]
    gone = {name for entry in left_out for name in (entry.label, *entry.setting_labels())}
    for key, prefix in (("grid", "param_"), ("tune", "tuned_")):
        kept = {name for e in listed if isinstance(e.get(key), dict) for name in e[key]}
        gone |= {prefix + name for e in left_out for name in getattr(e, key).keys() - kept}
    figures = study.get("figures", {})
    # A difference from another learner would be another figure.
    usual = study.get("baseline") or before[0].label
    custom = {
        name: keys
        for name, keys in (figures.get("custom") or {}).items()
        if keys.get("kind") != "difference" or _has_rivals(keys, usual, labels, gone)
    }
    return {
        "learners": entries,
        "baseline": None if study.get("baseline") in gone else study.get("baseline"),
        "claims": [_claim(claim, gone, before[0].label) for claim in study.get("claims", ())],
        "tables": _views(study.get("tables", {}), gone),
        "figures": figures | {"custom": _views(custom, gone) or None},
    }


def _has_rivals(figure: Keys, usual: str, labels: list[Any], gone: set[str]) -> bool:
    """Whether a figure of differences still has its baseline, and a learner to set against it."""
    baseline = figure.get("baseline") or usual
    rivals = set(figure.get("learners") or labels) - gone - {baseline}
    return baseline not in gone and bool(rivals)


def _claim(keys: Keys, gone: set[str], first: str) -> Keys:
    """It is listed as not tested, since to drop one of its rivals would make it easier."""
    claim = StatedClaim.model_validate(keys)
    if claim.not_tested is not None:
        return keys
    # Only a study of one learner may have left its name out.
    names = [*(claim.learners or [first]), *claim.axes, claim.metric]
    if not (missing := [name for name in names if name in gone]):
        return keys if claim.learners else keys | {"learner": first}
    text = re.sub(r"\{(\w+)\}", lambda at: "…" if at[1] in claim.axes else at[0], claim.text)
    reason = f"this run of the study leaves out {in_a_row(missing)}"
    return {"text": text, "group": claim.group, "source": claim.source, "not_tested": reason}


def _views(entries: dict[str, Keys], gone: set[str]) -> dict[str, Keys]:
    """Tables or figures without the names that are gone. One with nothing left to show goes too."""
    # A figure may call a parameter without its prefix.
    axes = gone | {name.removeprefix("param_") for name in gone}
    views = {}
    for name, keys in entries.items():
        view = {key: value for key, value in keys.items() if key != "baseline" or value not in gone}
        for key in ("at", "labels", "colors"):
            if view.get(key):
                view[key] = {k: v for k, v in view[key].items() if k not in axes}
        for key in ("learners", "order"):
            if view.get(key):
                view[key] = [learner for learner in view[key] if learner not in gone] or None
        for key in ("pool", "rows", "columns"):
            # A figure's `columns` is a number.
            if isinstance(view.get(key), list):
                view[key] = [axis for axis in view[key] if axis not in axes] or None
        shown = [v for key in _SHOWN for v in as_list(view.get(key))]
        if axes.isdisjoint(shown) and (view.get("learners") or not keys.get("learners")):
            views[name] = view
    return views
