"""One run of a study of theory: draw an instance, and learn it against the adversary."""

import json
from decimal import ROUND_CEILING, Context
from typing import Any

from shufflelab.distributions.error import positive_rate
from shufflelab.distributions.sources import Number, rational
from shufflelab.running.theory.instances import draw_instance
from shufflelab.running.theory.shapes import example, r_is_unimodal
from shufflelab.running.theory.trial import Trial
from shufflelab.studies.seeds import generator
from shufflelab.studies.statements import EXAMPLE

# Upwards, so that an error above ε is still above it in the table.
_SIX_DIGITS = Context(prec=6, rounding=ROUND_CEILING)


def check(settings: dict[str, Any], corpus: None) -> None:
    """Planning has checked all that there is to check."""


def warm_up(settings: dict[str, Any]) -> None:
    """Nothing here is compiled."""


def execute(settings: dict[str, Any], corpus: None) -> dict[str, Any]:
    statement = settings["statement"]
    if statement == EXAMPLE:
        return {"example": json.dumps(example(), separators=(",", ":"))}
    # The versions of a statement share their instances.
    rng = generator(settings["seed"], "instance", statement=statement, repeat=settings["repeat"])
    instance = draw_instance(statement, settings["instances"], rng)
    trial = Trial(statement, settings["version"], instance)
    source, target = trial.source, instance.target
    row = {
        "n": source.n,
        "alphabet_size": len(source.alphabet),
        "epsilon": float(instance.epsilon),
        "target": str(target),
        "positive_rate": _short(positive_rate(source, target)),
        "query_bound": trial.guarantee.queries,
    }
    for unconditional in (False, True)[: 2 if trial.guarantee.unconditional_tolerance else 1]:
        outcome, prefix = trial.run(unconditional), "unconditional_" * unconditional
        row |= {
            f"{prefix}tolerance": _short(trial.stated(unconditional)),
            f"{prefix}error": float(
                _SIX_DIGITS.divide(*rational(outcome.error).as_integer_ratio())
            ),
            f"{prefix}queries": outcome.queries,
        }
        if settings["sweep"]:
            row[f"{prefix}doublings_to_fail"] = trial.doublings_to_fail(unconditional)
        if outcome.error > trial.allowed:
            row["failing_source"] = instance.source_text()
    if (statement, settings["version"]) == ("theorem-1", "corrected"):
        row["r_is_unimodal"] = int(r_is_unimodal(source, target))
    return row


def _short(value: Number) -> float:
    return float(f"{float(value):.3g}")
