"""Resolve pyproject.toml afresh and write every version to requirements.txt."""

import json
import subprocess
import sys
from pathlib import Path

if __name__ == "__main__":
    resolve = ["install", "--quiet", "--dry-run", "--ignore-installed", "--report", "-"]
    report = subprocess.check_output([sys.executable, "-m", "pip", *resolve, ".[dev,slurm]"])
    packages = [entry["metadata"] for entry in json.loads(report)["install"]]
    pins = [f"{p['name'].lower()}=={p['version']}" for p in packages if p["name"] != "shufflelab"]
    lines = ["# Written by `make pins`.", *sorted(pins), ""]
    Path("requirements.txt").write_text("\n".join(lines), encoding="utf-8")
