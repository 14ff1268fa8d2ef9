"""Fill the manual's tables from results/reference.

A table stands between the comments `table: STUDY/NAME` and `end`.
"""

import re
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PAGES = [*sorted(ROOT.glob("*.md")), *sorted((ROOT / "docs").glob("*.md"))]
GENERATED = re.compile(r"^(<!-- table: ([\w-]+)/([\w-]+) -->\n).*?^(<!-- end -->)", re.M | re.S)


def filled(page: str) -> str:
    def table(match: re.Match[str]) -> str:
        start, study, name, end = match.groups()
        folder = ROOT / "results" / "reference" / study / ("" if study == "all" else "tables")
        return f"{start}{(folder / f'{name}.md').read_text(encoding='utf-8')}\n{end}"

    return GENERATED.sub(table, page)


if __name__ == "__main__":
    for path in PAGES:
        path.write_text(filled(path.read_text(encoding="utf-8")), encoding="utf-8")
