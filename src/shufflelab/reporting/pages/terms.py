"""The terms that any page may use. A page defines those that occur in it."""

import re
from collections.abc import Iterable, Mapping

# Each term has a regular expression that finds it, and a definition that needs only earlier terms.
_TERMS = {
    "pattern": (
        "patterns?|targets?|ideals?",
        "A sequence of symbols. A string contains it if they occur in order, gaps allowed.",
    ),
    "target": ("targets?", "The hidden pattern or rule that labels the strings."),
    "principal, extended": (
        "principal|extended",
        "Each step of a principal pattern is one symbol; that of an extended one is a set of them. "
        "The strings that contain a pattern are its ideal.",
    ),
    "n": ("n =|over n|every n", "The length of each string."),
    "run": ("runs?", "One learner, trained and tested once."),
    "repeat": ("repeats?", "A new draw or split of the data, the same for every learner."),
    "test error": ("test errors?", "The share of test strings that a learner labels wrongly."),
    "noise": ("noise", "The chance that a training label is flipped."),
    "hypothesis": ("hypothesis", "What a learner found, where it can be written down."),
    "recovered": (
        "recovered|recovers",
        "The learned model accepts exactly the strings that the target does.",
    ),
    "greedy": ("greedy", "Chen's learner. It builds a pattern one symbol at a time."),
    "kernel machine": (
        "kernel machine|capped kernel",
        "A support vector machine that counts the subsequences that strings share. The capped "
        "kernel, which is ours, counts only short ones.",
    ),
    "search": ("search's|search is|search errs", "Our learner of the pattern that fits best."),
    "rules": ("rules's|rules errs", "Our learner of an ordered list of rules about patterns."),
    "scorecard": ("scorecards?", "Our learner of patterns with weights, which add up to a score."),
    "n-gram model": ("n-gram models?", "One that counts short runs of adjacent symbols or words."),
    "majority": ("majority", "Giving every string the commonest training label."),
    "baseline": ("baselines?", "A learner that the others are compared with."),
    "reading": (
        "readings|every reading",
        "One way to fill in all the details that the paper leaves open.",
    ),
    "pooled": (
        "pooled",
        "Taken together over all values of a setting. A pooled result need not hold at each.",
    ),
    "quartiles": ("quartiles", "The two values between which the middle half of the runs lie."),
    "unit": ("unit", "What a statistical test counts as one independent value."),
    "Holm's correction": (
        "Holm",
        "It raises p-values so that many tests together give a false alarm at most 5% of the time.",
    ),
    "Hodges-Lehmann median": (
        "Hodges-Lehmann",
        "The median of the averages of all pairs of values. One odd data set hardly moves it.",
    ),
    "exponent": ("exponents?", "The k with which a time grows as size to the power k."),
    "instance": ("instances", "A random source of strings and a target, to try a theorem on."),
    "query": (
        "queries",
        "A question about a probability among labelled strings. Its answer may be off by a "
        "tolerance.",
    ),
    "i.i.d., product, Markov": (
        r"i\.i\.d|Markov strings",
        "Strings whose symbols are independent with the same chances everywhere; independent with "
        "chances that vary by position; or drawn with chances that depend on the symbol before.",
    ),
    "SP, coSP, PT": (
        "coSP",
        "Families of languages: the strings with none of some patterns, those with at least one, "
        "and any logical combination of patterns.",
    ),
    "toric grammar": (
        "toric (?:grammar|chain|estimate|learner)s?",
        "Rules for cutting sentences into pieces. Shuffling the pieces again and again, the chain, "
        "makes new sentences and so estimates the language.",
    ),
    "total variation": ("total variation", "The share of probability that an estimate misplaces."),
}


def glossary(texts: Iterable[str], own: Mapping[str, str]) -> dict[str, str]:
    """A page's `own` terms, and then the others that its texts use."""
    text = "\n".join([*texts, *own.values()])
    defined = {name for term in own for name in (term, *term.split(", "))}
    return dict(own) | {
        term: definition
        for term, (pattern, definition) in _TERMS.items()
        if term not in defined and re.search(rf"\b(?:{pattern})(?!\w)", text, re.IGNORECASE)
    }
