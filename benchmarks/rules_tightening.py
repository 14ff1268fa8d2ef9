"""What tightening adds to a fit, on languages like MLRegTest's with ties, counts and tiers."""

from statistics import median
from string import ascii_lowercase

import numpy as np

from benchmarks.harness import Ratio, seconds_once
from shufflelab import RuleListLearner
from shufflelab.data.mlregtest import SHORT, RegularLanguage
from shufflelab.language.automaton import Automaton
from shufflelab.language.hypotheses import union_of
from shufflelab.language.motif import Motif

TARGETS = (
    "abab + cdcd + dddd",
    "a:a:a:a + a:b:a:b + c:d:c:d",
    "a:b:a c:d:c",
    "a:b (3 times)",
    "a:b:a:b (ignoring all but a|b|c)",
    "a:a (5 times) (ignoring all but a|b|c)",
)


def added_seconds(target, alphabet):
    union = union_of(map(Motif.parse, target.split("+")))
    language = RegularLanguage(Automaton.of(union, alphabet), alphabet)
    sample = language.balanced(1000, SHORT, np.random.default_rng(0))
    loose, tight = (
        seconds_once(lambda t=t: RuleListLearner(tighten=t).fit(*sample)) for t in (False, True)
    )
    return tight - loose


def measure():
    added_seconds(TARGETS[0], "abcd")
    times = [
        added_seconds(target, ascii_lowercase[:size]) for target in TARGETS for size in (4, 16)
    ]
    yield Ratio("`rules`: median time that tightening adds / 2 s", median(times), 2, at_most=1)
