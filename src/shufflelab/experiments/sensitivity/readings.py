"""The choices that the paper leaves open, and the readings that combine them."""

from dataclasses import dataclass
from math import ceil, prod
from string import ascii_lowercase
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from shufflelab.common.records import Row
from shufflelab.common.sections import Axis, Count, Section, Year, no_repeats
from shufflelab.common.seeds import derive_seed, generator
from shufflelab.experiments.learners.corpora.base import Alphabet
from shufflelab.pipeline.study import grid_points

REFERENCE, VARIED, DRAWN = "reference", "one change", "drawn"
BALANCED_RATE = [0.1, 0.9]
HEADINGS = {
    "alphabet": "alphabet",
    "strings": "strings",
    "target_rule": "target length",
    "balanced": "positives",
    "train_size": "training strings",
    "years": "years",
    "recount": "greedy's ratio",
    "drop": "greedy drops",
    "normalize": "kernel scaling",
    "C": "kernel's C",
}


class Years(Section):
    """The abstracts to train and to test on."""

    train: Year
    test: Year

    @model_validator(mode="after")
    def _apart(self) -> Self:
        if self.train == self.test:
            raise ValueError(f"{self.train} is both train and test; use two years")
        return self


class Choices(Section):
    """The options for each choice. The first of each makes up the reference reading."""

    alphabet: Axis[Alphabet] = ["abcdefgh", "aeit", ascii_lowercase]
    strings: Axis[Literal["windows", "starts"]] = ["windows", "starts"]
    target_rule: Axis[Literal["full", "half"] | Count] = ["full", "half", 4]
    """The target's length: ceil(n/s) for s letters, half of that rounded up, or a fixed number."""
    balanced: Axis[bool] = [False, True]
    """Whether a target must accept 10 to 90% of the strings."""
    train_size: Axis[Count] = [1024, 256, 4096]
    years: Axis[Years] = [
        Years(train=1993, test=1992),
        Years(train=1990, test=1991),
        Years(train=1994, test=1993),
    ]
    recount: Axis[bool] = [True, False]
    drop: Axis[Literal[1, 2]] = [1, 2]
    normalize: Axis[bool] = [True, False]
    C: Axis[Literal["cv"] | Annotated[float, Field(gt=0)]] = ["cv", 1.0]

    @model_validator(mode="after")
    def _distinct(self) -> Self:
        no_repeats(["".join(sorted(alphabet)) for alphabet in self.alphabet])
        if any(set(alphabet) - set(ascii_lowercase) for alphabet in self.alphabet):
            raise ValueError("alphabet: use only the letters a to z, in lower case")
        return self

    def labels(self) -> dict[str, list[str]]:
        """Each choice's options, as tables name them."""
        return {name: [option_label(name, option) for option in options] for name, options in self}


@dataclass(frozen=True)
class Reading:
    """One way to fill in the paper's experiment."""

    name: str
    design: str
    """How it came into the study: `REFERENCE`, `VARIED` or `DRAWN`."""
    seed: int
    options: Choices
    """With one option for each choice."""

    def target_length(self, n: int) -> int:
        rule, full = self.options.target_rule[0], ceil(n / len(self.options.alphabet[0]))
        return full if rule == "full" else ceil(full / 2) if rule == "half" else rule

    @property
    def columns(self) -> Row:
        labels = {name: options[0] for name, options in self.options.labels().items()}
        size = self.options.train_size[0]
        return {"reading": self.name, "design": self.design, **labels, "train_size": size}


def option_label(choice: str, option: Any) -> str:
    """An option in a few words."""
    match choice:
        case "alphabet":
            is_range = len(option) > 4 and option in ascii_lowercase
            return f"{option[0]} to {option[-1]}" if is_range else option
        case "target_rule":
            return {"full": "n/s", "half": "half of n/s"}.get(option, f"fixed at {option}")
        case "balanced":
            return "10 to 90%" if option else "any share"
        case "years":
            return f"{option.train}, test {option.test}"
        case "recount":
            return "recounted" if option else "counted once"
        case "drop":
            return "one symbol" if option == 1 else "two symbols"
        case "normalize":
            return "normalised" if option else "plain counts"
        case "C":
            return "cross-validated" if option == "cv" else f"fixed at {option:g}"
    return str(option)


def drawable(choices: Choices) -> int:
    """How many combinations differ from the reference in more than one choice."""
    sizes = [len(options) for _, options in choices]
    return prod(sizes) - 1 - sum(size - 1 for size in sizes)


def readings(
    choices: Choices, combinations: int, weights: dict[str, list[int]], seed: int
) -> list[Reading]:
    """The reference, each single change to it, and `combinations` others drawn at random."""
    options: dict[str, list[Any]] = dict(choices)
    first = dict.fromkeys(options, 0)

    def picked(places: dict[str, int]) -> Choices:
        return choices.model_copy(update={k: [options[k][place]] for k, place in places.items()})

    # Single changes keep the reference's seed, so that little else differs between them.
    found = [Reading(REFERENCE, REFERENCE, seed, picked(first))]
    for choice, labels in choices.labels().items():
        for place in range(1, len(labels)):
            name = f"{HEADINGS[choice]}: {labels[place]}"
            found.append(Reading(name, VARIED, seed, picked(first | {choice: place})))
    if not combinations:
        return found

    every = grid_points({choice: range(len(listed)) for choice, listed in options.items()})
    others = [places for places in every if sum(map(bool, places.values())) > 1]
    odds = np.array([prod(weights[k][places[k]] for k in weights) for places in others], float)
    # An exponential race samples by weight without replacement, and more draws only add readings.
    order = np.argsort(generator(seed, "readings").exponential(size=len(others)) / odds)
    for number, index in enumerate(order[:combinations].tolist(), 1):
        # Each has targets and strings of its own, so that the drawn readings are independent.
        own_seed = derive_seed(seed, "reading", number=number)
        found.append(Reading(f"draw {number}", DRAWN, own_seed, picked(others[index])))
    return found
