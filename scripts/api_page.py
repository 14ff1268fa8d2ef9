"""Write docs/api.md from the docstrings of the public classes and functions."""

import ast
import doctest
import inspect
import re
import sys
import textwrap
from collections.abc import Iterator
from importlib import import_module
from typing import Any

from scripts.doc_tables import ROOT

PAGE = ROOT / "docs" / "api.md"

# For each section of the page: modules of shufflelab, and the names to import from each.
CONTENTS = {
    "Studies and results": {"": "run_study load_results", "api": "StudyResults Replay"},
    "Your data and saved models": {
        "": "read_labelled load_model save_model PatternFeatures",
        "models.labelled_data": "LabelledData",
        "models.model": "Model",
    },
    "Learners": {
        "": "GreedyLearner GreedyLearnerCV SearchLearner RuleListLearner ScorecardLearner "
        "SubsequenceSVC UniversalKernelSVC subsequence_kernel "
        "UniformLearner IIDLearner ProductLearner MarkovLearner",
    },
    "Patterns and models": {
        "language.motif": "Motif",
        "": "Automaton",
        "language.hypotheses": "IdealUnion PatternPerLength hypothesis_from_json",
        "language.rule_list": "RuleList Rule",
        "language.scorecard": "Scorecard Term",
        "language.models": "Explanation",
        "learners.greedy_steps": "GreedyStep",
        "language.product": "same_language",
        "data.mlregtest": "Language",
    },
    "Toric grammars": {
        "toric": "Grammar learn_grammar estimate_language Estimate parse_sentences Parse Tree "
        "log_probabilities split merge substitute kernel_estimate shuffle_pairs",
    },
    "Sources and oracles": {
        "distributions.sources": "Source",
        "distributions.queries": "Event positive_given",
        "distributions.oracles": "ExactOracle SampledOracle UnconditionalOracle",
        "distributions.perturbed": "PerturbedOracle",
        "distributions.error": "exact_error positive_rate",
        "distributions.quantities": "q_values r_values markov_r_values",
        "distributions.hardness": "cnf_sample",
    },
    "Algorithms that ask an oracle": {
        "learners.statistical.algorithms": "learn_uniform learn_iid learn_iid_by_length "
        "learn_product learn_markov",
        "learners.statistical.guarantees": "Guarantee angluin theorem_1 lemma_2 corollary_1 "
        "section_3_4 theorem_2 lemma_3 corollary_2",
    },
}
# The public methods, in the order in which a class lists them. The others are internal.
_METHODS = """
    fit predict predict_proba decision_function explain paired figure predictions replay parse
    accepts embedding classify probabilities automaton to_regex to_json balanced as_rules
    is_balanced label_totals word_counts layers uniform iid product markov sample sample_size ask
    transform in_words ranks model_of
"""
# For a class whose other methods of those names are internal.
_OWN_METHODS = {
    "Model": "predict predict_proba explain patterns",
    "Automaton": "read parse of accepts",
}
_OPENING = """\
# Python reference

<!-- Made from the docstrings by scripts/api_page.py. Edit those, and run `make docs`. -->

These are the public classes and functions, as `help()` describes them. Bad input raises a
`ValueError` that names the cause. The package also exports `SNAKEFILE`, the path of
[the workflow](workflow.md#adding-a-rule). The examples that read `results/reference` need a
checkout.
"""
_HEADING = re.compile(r"^(\w+)\n-{3,}\n", re.M)


def entries(section: str) -> Iterator[tuple[str, Any]]:
    """Each class or function of the section, after the module to import it from."""
    for module, names in CONTENTS[section].items():
        path = f"shufflelab.{module}".rstrip(".")
        yield from ((path, getattr(import_module(path), name)) for name in names.split())


def methods(entry: Any) -> list[Any]:
    names = _OWN_METHODS.get(entry.__name__, _METHODS).split()
    found = [getattr(entry, name, None) for name in names]
    return [each for each in found if inspect.isfunction(each) or inspect.ismethod(each)]


def parts(entry: Any) -> dict[str, str]:
    """A docstring's sections by heading. The text before the first heading is under ""."""
    opening, *rest = _HEADING.split(inspect.getdoc(entry) or "")
    return {"": opening} | dict(zip(rest[::2], rest[1::2], strict=True))


def fields(text: str) -> list[tuple[str, str, str]]:
    """The name, type and meaning of each item of a section such as Parameters."""
    items = (item.partition("\n") for item in re.split(r"\n(?=\S)", text.strip()))
    return [(*head.partition(" : ")[::2], " ".join(body.split())) for head, _, body in items]


def parameters(entry: Any) -> list[inspect.Parameter]:
    return [each for each in inspect.signature(entry).parameters.values() if each.name != "self"]


def page() -> str:
    blocks, rows, described = [], ["| section | names |", "| --- | --- |"], {}
    for section in CONTENTS:
        rows.append(f"| {section} | {', '.join(_link(each) for _, each in entries(section))} |")
        blocks.append(f"## {section}")
        for module, entry in entries(section):
            is_called = inspect.isfunction(entry) or "Parameters" in parts(entry)
            call = _call(entry) if is_called else entry.__name__
            blocks += [f"### {entry.__name__}", f"`{module}.{call}`", *_docstring(entry)]
            blocks += _method_blocks(entry, described)
    return "\n\n".join([_OPENING.strip(), "\n".join(rows), *blocks]) + "\n"


def _method_blocks(entry: Any, described: dict[str, Any]) -> Iterator[str]:
    """A method that several classes share is described under the first of them."""
    shared: dict[Any, list[str]] = {}
    for method in methods(entry):
        first = described.setdefault(inspect.getdoc(method) or "", entry)
        if first is entry:
            yield f"#### `{entry.__name__}.{_call(method)}`"
            yield from _docstring(method)
        else:
            shared.setdefault(first, []).append(f"`{method.__name__}`")
    if shared:
        lists = (f"{', '.join(names)} as in {_link(first)}" for first, names in shared.items())
        yield f"**Shared methods:** {'; '.join(lists)}."


def _docstring(entry: Any) -> Iterator[str]:
    for heading, text in parts(entry).items():
        if not heading:
            yield _prose(text.strip())
        elif heading == "Examples":
            yield "\n".join(["```pycon", *_imports(entry, text), text.strip(), "```"])
        elif heading in ("Parameters", "Attributes"):
            rows = [f"| {heading.lower()[:-1]} | type | meaning |", "| --- | --- | --- |"]
            for name, kind, meaning in fields(text):
                cells = (f"`{name}`", _prose(kind), _prose(meaning))
                rows.append("| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |")
            yield "\n".join(rows)
        else:
            items = (f"`{name}`. {_prose(meaning)}".strip() for name, _, meaning in fields(text))
            yield textwrap.fill(f"**{heading}** {' '.join(items)}", 100, break_on_hyphens=False)


def _imports(entry: Any, examples: str) -> list[str]:
    """An example in a docstring may use its module's names, which a reader has to import."""
    source = "".join(each.source for each in doctest.DocTestParser().get_examples(examples))
    names = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Name)]
    assigned = {node.id for node in names if isinstance(node.ctx, ast.Store)}
    known = vars(sys.modules[entry.__module__])
    homes = {each.__name__: module for s in CONTENTS for module, each in entries(s)}
    lines, by_module = [], {}
    for name in sorted(({node.id for node in names} - assigned) & known.keys()):
        if inspect.ismodule(known[name]):
            lines.append(f">>> import {known[name].__name__} as {name}")
        else:
            home = homes.get(name) or getattr(known[name], "__module__", entry.__module__)
            by_module.setdefault(home, []).append(name)
    return lines + [f">>> from {m} import {', '.join(by_module[m])}" for m in sorted(by_module)]


def _call(entry: Any) -> str:
    plain = [each.replace(annotation=each.empty) for each in parameters(entry)]
    return f"{entry.__name__}{inspect.Signature(plain)}"


def _prose(text: str) -> str:
    """Keep Markdown from reading a sign outside `code` as markup."""
    return re.sub(r"`[^`]*`|([*<])", lambda sign: "\\" * bool(sign[1]) + sign[0], text)


def _link(entry: Any) -> str:
    return f"[`{entry.__name__}`](#{entry.__name__.lower()})"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
