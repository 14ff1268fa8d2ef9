"""The manual's examples run, its links lead somewhere and its generated parts are current."""

import inspect
import re

import pytest

import shufflelab
import shufflelab.toric
from scripts import api_page
from scripts.doc_tables import GENERATED, PAGES, ROOT, filled
from tests.examples import BLOCK, run_examples

ENTRIES = [entry for section in api_page.CONTENTS for _, entry in api_page.entries(section)]


def each_page_where(has_cases):
    pages = [page for page in PAGES if has_cases(page.read_text(encoding="utf-8"))]
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.stem)


def has_examples(text):
    blocks = BLOCK.findall(text)
    return any(kind in ("sh", "pycon", "python") and "not run" not in n for n, kind, _ in blocks)


@pytest.mark.slow
@each_page_where(has_examples)
def test_examples_run(page, tmp_path, monkeypatch):
    run_examples(page, tmp_path, monkeypatch)


@each_page_where(re.compile(r"\]\((?!https?:)").search)
def test_links_lead_somewhere(page):
    prose = re.sub(r"`[^`\n]*`", "", BLOCK.sub("", page.read_text(encoding="utf-8")))
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]


@each_page_where(GENERATED.search)
def test_tables_are_those_of_the_reference_results(page):
    text = page.read_text(encoding="utf-8")
    assert text == filled(text), "Run `make docs`."


@each_page_where(lambda text: "```" in text)
def test_every_code_block_is_closed(page):
    fences = re.findall(r"^```(.*)", page.read_text(encoding="utf-8"), re.M)
    assert fences[1::2] == [""] * len(fences[::2])


def test_the_readme_lists_every_page():
    listed = re.findall(
        r"^\|.*?\(docs/([\w-]+\.md)\)", (ROOT / "README.md").read_text("utf-8"), re.M
    )
    assert sorted(listed) == sorted(page.name for page in (ROOT / "docs").glob("*.md"))


def test_the_api_page_is_current_and_has_every_export():
    assert api_page.PAGE.read_text(encoding="utf-8") == api_page.page(), "Run `make docs`."
    exports = {*shufflelab.__all__, *shufflelab.toric.__all__} - {"SNAKEFILE", "ShuffleIdeal"}
    assert exports <= {entry.__name__ for entry in ENTRIES}


@pytest.mark.parametrize("entry", ENTRIES, ids=lambda entry: entry.__name__)
def test_a_docstring_has_its_parameters_and_an_example(entry):
    parts = api_page.parts(entry)
    assert "Examples" in parts
    if hasattr(entry, "fit"):
        assert "Attributes" in parts
    # A class that users only receive, and never construct, lists attributes instead.
    is_record = inspect.isclass(entry) and "Parameters" not in parts
    assert "Attributes" in parts or not is_record
    for each in [entry] * (not is_record) + api_page.methods(entry):
        text = api_page.parts(each).get("Parameters")
        fields = api_page.fields(text) if text else []
        types = {name.strip(" *"): kind for names, kind, _ in fields for name in names.split(",")}
        assert types.keys() == {p.name for p in api_page.parameters(each)}, each.__qualname__
        for parameter in api_page.parameters(each):
            if parameter.default is not parameter.empty:
                default = f"default={parameter.default!r}".replace("'", '"')
                assert types[parameter.name].endswith(default), (each.__qualname__, parameter.name)
