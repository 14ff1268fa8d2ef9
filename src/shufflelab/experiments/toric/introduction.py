"""What a newcomer needs to know before reading a toric study's report."""

from shufflelab.analysis.results import Results
from shufflelab.reporting.contents import Introduction

_OPENING = (
    "A toric grammar estimates a language from a text: it cuts the sentences into pieces, shuffles "
    "the pieces and puts them together again, many times over. The grammar that says where to cut "
    "is either given, or learned from the text by a method of ours."
)
_PARTS = {
    "known": "Texts drawn from known grammars show how close the estimate comes to the truth.",
    "language": "Small artificial languages show whether the learner finds their rules.",
    "slides": "The example of Catoni and Mainguy's slides is run with their grammar and with ours.",
    "text": "Real text shows how many held-out sentences the method reaches.",
    "exact": "The slides' proposition is checked on every text of a few small cases.",
}
_COMMON_TERMS = {
    "piece": "A rule of the grammar: words, and slots that other pieces fill.",
    "chain": "The texts that follow from splitting and merging again and again.",
    "step": "One split of the whole text into pieces, and one random merge of them.",
    "new sentence": "One that the chain makes, and that is not in the text.",
    "chain-learned": "The chain with a grammar learned from the text alone.",
}
_TERMS = {
    "known": {
        "total variation": (
            "The share of probability that an estimate puts in the wrong place, from 0 to 1."
        ),
        "missing mass": "The true probability of the sentences that an estimate gives none.",
        "plain, ambiguous, random": (
            "A small English grammar; the same with words that are both noun and verb; and a new "
            "random grammar in each repeat."
        ),
        "empirical": "Each sentence's frequency in the text.",
        "ngram": "A model that predicts each word from the few before it.",
        "pcfg-learned": (
            "The learned grammar's own probabilities, with no chain. PCFG stands for "
            "probabilistic context-free grammar."
        ),
        "pcfg-refitted": "The true rules with weights fitted to the text, with no chain.",
        "chain-true": "The chain with the true rules and weights.",
    },
    "slides": {
        "chain-slides": "The chain with the grammar printed in the slides.",
        "acyclic draws": (
            "The share of merges in which no piece lands inside itself. The others are drawn again."
        ),
    },
    "language": {
        "recall": "The share of test sentences of the language that the learned grammar parses.",
        "precision": "The share of the distinct new sentences that are in the language.",
        "scan": "Commands such as 'jump left twice and walk' (Lake and Baroni).",
        "adjectives": (
            "Sentences such as 'the big old cat saw the dog' (after Langley and Stromsten)."
        ),
        "anbn": "Some a's and then as many b's, tested on 1 to 19 of each.",
        "grid-k": (
            "Each of k subjects with each of k verbs but one, tested on the k pairs left out."
        ),
    },
    "exact": {
        "move": (
            "A pair of texts that one step joins. It is irreversible if the flows each way differ."
        ),
        "biased": "Said of a sentence whose expected frequency a step changes.",
    },
}


def introduction(results: Results) -> Introduction:
    """It speaks only of the parts that the study has."""
    parts = [part for part in _PARTS if part in set(results.runs["part"])]
    terms = {term: words for part in parts for term, words in _TERMS.get(part, {}).items()}
    text = " ".join([_OPENING, *(_PARTS[part] for part in parts)])
    return Introduction(text, _COMMON_TERMS | terms)
