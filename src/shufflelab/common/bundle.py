"""Where the workflow and the shipped studies are: in the wheel, or at the root of a checkout."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[1]
BUNDLE = PACKAGE / "bundle" if (PACKAGE / "bundle").is_dir() else PACKAGE.parents[1]
SNAKEFILE = str(BUNDLE / "workflow" / "Snakefile")
"""The path of the Snakefile, for `module` or `include` in a workflow of your own."""


def shipped_studies() -> dict[str, Path]:
    return {path.stem: path for path in sorted((BUNDLE / "config" / "studies").glob("*.yaml"))}
