"""One run of a study of theory: draw an instance, and learn it against the adversary."""

import json
from decimal import ROUND_CEILING, Context

from shufflelab.common.records import Row
from shufflelab.common.seeds import generator
from shufflelab.distributions.error import positive_rate
from shufflelab.distributions.sources import Number, rational
from shufflelab.experiments.theory.adversary import Contest
from shufflelab.experiments.theory.instances import draw_instance
from shufflelab.experiments.theory.settings import TheorySettings
from shufflelab.experiments.theory.shapes import example, r_is_unimodal
from shufflelab.experiments.theory.statements import EXAMPLE

SETTINGS = TheorySettings

# Upwards, so that an error above ε is still above it in the table.
_SIX_DIGITS = Context(prec=6, rounding=ROUND_CEILING)


def check(settings: TheorySettings, corpus: None) -> None:
    """Planning has checked all that there is to check."""


def warm_up(settings: TheorySettings, corpus: None) -> None:
    """Nothing here is compiled."""


def execute(settings: TheorySettings, corpus: None) -> Row:
    statement = settings.statement
    if statement == EXAMPLE:
        return {"example": json.dumps(example(), separators=(",", ":"))}
    # The versions of a statement share their instances.
    rng = generator(settings.seed, "instance", statement=statement, repeat=settings.repeat)
    instance = draw_instance(statement, settings.instances, rng)
    contest = Contest(statement, str(settings.version), instance)
    source, target = contest.source, instance.target
    row: Row = {
        "n": source.n,
        "alphabet_size": len(source.alphabet),
        "epsilon": float(instance.epsilon),
        "target": str(target),
        "positive_rate": _short(positive_rate(source, target)),
        "query_bound": contest.guarantee.queries,
    }
    forms = {"": False}
    if contest.guarantee.unconditional_tolerance:
        forms["unconditional_"] = True
    for prefix, unconditional in forms.items():
        outcome = contest.run(unconditional)
        error = _SIX_DIGITS.divide(*rational(outcome.error).as_integer_ratio())
        row |= {
            f"{prefix}tolerance": _short(contest.stated(unconditional)),
            f"{prefix}error": float(error),
            f"{prefix}queries": outcome.queries,
        }
        if settings.sweep:
            row[f"{prefix}doublings_to_fail"] = contest.doublings_to_fail(unconditional)
        if outcome.error > contest.allowed:
            row["failing_source"] = instance.source_text()
    if (statement, settings.version) == ("theorem-1", "corrected"):
        row["r_is_unimodal"] = int(r_is_unimodal(source, target))
    return row


def _short(value: Number) -> float:
    return float(f"{float(value):.3g}")
