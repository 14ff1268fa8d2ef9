"""A study's folder of results, and how to tell the first release's files in it from the user's."""

from collections.abc import Collection
from pathlib import Path
from typing import Any

from shufflelab.common.files import read_json
from shufflelab.common.outputs import Files
from shufflelab.common.receipts import OutputFolder

_FORMS = {"figures": ("png", "pdf", "csv"), "tables": ("csv", "md", "tex")}


class ResultFolder(OutputFolder):
    def provenance(self) -> dict[str, Any]:
        """The content of `provenance.json`; empty if there is none of ours."""
        content = self._json("provenance.json")
        is_ours = isinstance(content, dict) and {"format", "study", "axis_columns"} <= {*content}
        return content if is_ours else {}

    def is_from_first_release(self, file: Path) -> bool:
        name = file.relative_to(self.path).as_posix()
        if file.parent.name in _FORMS and file.parent != self.path:
            listed = self._listed(file.parent.name)
            # Reference results come without their index.
            is_bare = not listed and self._has_no_receipts()
            as_png = Path(name).with_suffix(".png").as_posix() if file.suffix == ".svg" else name
            return as_png in listed or is_bare
        if name == "report.html":
            return " · shufflelab</title>" in file.read_text(encoding="utf-8")
        if name.startswith("claims."):
            return self.is_from_first_release(self.path / "report.html")
        if name == "summary.csv":
            return bool(self._listed("tables")) or self._has_no_receipts()
        return name in ("runs.csv", "provenance.json") and bool(self.provenance())

    def _has_no_receipts(self) -> bool:
        return bool(self.provenance()) and not self.receipt("collect").outputs

    def replace(self, step: str, files: Files, outdated: Collection[str] = ()) -> None:
        super().replace(step, files, self._listed(step) if step in _FORMS else outdated)

    def _listed(self, step: str) -> set[str]:
        """The files that the index of `figures` or `tables` names, where it has no receipt."""
        index = self._json(f"{step}/index.json")
        if self.receipt(step).outputs or not isinstance(index, list):
            return set()
        if not all(isinstance(e, dict) and {"name", "title", "caption"} <= {*e} for e in index):
            return set()
        names = {f"{step}/{entry['name']}.{form}" for entry in index for form in _FORMS[step]}
        return names | {f"{step}/index.json"}

    def _json(self, name: str) -> Any:
        try:
            return read_json(self.path / name)
        except (OSError, ValueError):
            return None
