"""Draw the workflow's rule graph into docs/workflow.md."""

import re
import subprocess
import sys
from tempfile import TemporaryDirectory

from scripts.doc_tables import ROOT
from shufflelab import SNAKEFILE

PAGE = ROOT / "docs" / "workflow.md"


def rule_graph() -> str:
    """As Mermaid, without the edges that a longer path implies. A graph starts no job."""
    targets = ["all", "results/paper/figures/main.pdf", "results/paper/tables/error.tex"]
    command = [sys.executable, "-m", "snakemake", "-s", SNAKEFILE, *targets]
    command += ["--rulegraph", "dot", "--config", "study=all"]
    with TemporaryDirectory() as folder:
        dot = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True).stdout
    rules = dict(re.findall(r'(\d+)\[label = "(\w+)"', dot))
    edges = {(rules[a], rules[b]) for a, b in re.findall(r"(\d+) -> (\d+)", dot)}

    def below(rule: str) -> set[str]:
        return {each for a, b in edges if a == rule for each in (b, *below(b))}

    implied = {(a, later) for a, b in edges for later in below(b)}
    return "flowchart LR\n" + "".join(f"  {a} --> {b}\n" for a, b in sorted(edges - implied))


if __name__ == "__main__":
    block = f"```mermaid\n{rule_graph()}```"
    text = re.sub(r"(?s)```mermaid\n.*?```", block, PAGE.read_text("utf-8"))
    PAGE.write_text(text, "utf-8")
