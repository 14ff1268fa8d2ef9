"""A statement's algorithm against the adversary, on one instance."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from shufflelab.distributions.error import exact_error
from shufflelab.distributions.oracles import UnconditionalOracle
from shufflelab.distributions.perturbed import PerturbedOracle
from shufflelab.distributions.sources import Number, Source
from shufflelab.experiments.theory.instances import Instance, least_on_path
from shufflelab.experiments.theory.statements import STATEMENTS
from shufflelab.language.hypotheses import Hypothesis
from shufflelab.language.motif import ShuffleIdeal
from shufflelab.learners.statistical import algorithms, guarantees

_DOUBLINGS_AT_ONCE = 4
_JUST_INSIDE = Fraction(999_999, 1_000_000)


class Outcome(NamedTuple):
    hypothesis: Hypothesis
    error: Number
    queries: int


class Contest:
    """All arithmetic is rational, so an error just above ε is never rounded down to it."""

    def __init__(self, statement: str, version: str, instance: Instance) -> None:
        self.source, self._target = instance.source(), instance.target
        self.allowed = Fraction(0) if STATEMENTS[statement].is_exact else instance.epsilon
        self._learn, self.guarantee = _method(
            statement, version == "printed", self.source, instance.target, instance.epsilon
        )
        self._oracle = PerturbedOracle(self.source, instance.target, 0)
        # The paper's threshold in Corollary 2 is right if "within τ" means "by less than τ".
        self._reach = _JUST_INSIDE if (statement, version) == ("corollary-2", "printed") else 1
        self._errors: dict[str, Number] = {}

    def stated(self, unconditional: bool) -> Fraction:
        second = self.guarantee.unconditional_tolerance
        return second if unconditional and second else self.guarantee.tolerance

    def run(self, unconditional: bool, doublings: int = 0) -> Outcome:
        """Learn at the stated tolerance times 2**doublings, or at 1 if that is less.

        The algorithm is told a conditional tolerance, so in the second form it keeps the first's.
        """
        tolerance = min(self.stated(unconditional) * 2**doublings, Fraction(1))
        oracle = self._oracle.at(tolerance * self._reach)
        if unconditional:
            learned = self._learn(UnconditionalOracle(oracle), self.allowed, self.stated(False))
        else:
            learned = self._learn(oracle, self.allowed, tolerance)
        if (text := str(learned)) not in self._errors:
            self._errors[text] = exact_error(self.source, learned, self._target)
        return Outcome(learned, self._errors[text], oracle.queries)

    def doublings_to_fail(self, unconditional: bool) -> int | None:
        """How often the tolerance doubles before the error is too large; None if it never is.

        It goes up in strides, then through the last stride one doubling at a time.
        """

        def fails(doublings: int) -> bool:
            return self.run(unconditional, doublings).error > self.allowed

        reached = 0
        while not fails(reached):
            if self.stated(unconditional) * 2**reached >= 1:
                return None
            reached += _DOUBLINGS_AT_ONCE
        return next(
            filter(fails, range(max(0, reached - _DOUBLINGS_AT_ONCE + 1), reached)), reached
        )


def _method(
    statement: str, as_printed: bool, source: Source, target: ShuffleIdeal, epsilon: Fraction
) -> tuple[Callable[..., Hypothesis], guarantees.Guarantee]:
    size = len(source.alphabet), source.n, epsilon
    iid = partial(algorithms.learn_iid, as_printed=as_printed)
    markov = partial(algorithms.learn_markov, as_printed=as_printed)
    # c and t are the largest that the assumptions allow, which gives the adversary most room.
    t = source.ratio(source.lengths[1:].min(), source.lengths.sum())
    match statement:
        case "uniform":
            return algorithms.learn_uniform, guarantees.angluin(*size)
        case "theorem-1":
            return iid, guarantees.theorem_1(*size)
        case "lemma-2":
            return iid, guarantees.lemma_2(source, target)
        case "corollary-1":
            by_length = partial(algorithms.learn_iid_by_length, as_printed=as_printed)
            return by_length, guarantees.corollary_1(*size)
        case "product":
            return algorithms.learn_product, guarantees.section_3_4(*size)
        case "theorem-2":
            return markov, guarantees.theorem_2(
                *size, Fraction(source.steps.min(), source.scale), t
            )
        case "lemma-3":
            return markov, guarantees.lemma_3(source, target, any_h=as_printed)
    c = least_on_path(source, target)
    return partial(markov, least_transition=c), guarantees.corollary_2(*size, c, t)
