"""python -m benchmarks [NAME ...]: print each ratio beside its target, as a Markdown table."""

import pkgutil
import sys
from importlib import import_module

import benchmarks
from benchmarks.harness import Ratio
from shufflelab.pipeline.versions import machine


def row(ratio: Ratio) -> str:
    if ratio.at_least:
        target = f"≥{ratio.at_least:,g}"
    elif ratio.at_most:
        target = f"≤{ratio.at_most:,g}"
    else:
        target = ""
    if target and not ratio.is_met:
        target = f"**{target}, missed**"
    measured = f"{ratio.numerator:.3g}/{ratio.denominator:.3g} {ratio.unit}"
    value = f"{ratio.value:,.0f}" if ratio.value >= 100 else f"{ratio.value:.3g}"
    return f"| {ratio.what} | {measured} | {value} | {target} |"


if __name__ == "__main__":
    modules = [
        module.name for module in pkgutil.iter_modules(benchmarks.__path__) if not module.ispkg
    ]
    names = [name for name in modules if name not in ("__main__", "harness")]
    if unknown := set(sys.argv[1:]) - set(names):
        sys.exit(f"No benchmark {min(unknown)!r}. Choose from: {', '.join(names)}.")
    print(f"Measured on {machine()}.\n")
    print("| benchmark | measured | ratio | target |\n|---|---|---|---|")
    for name in sys.argv[1:] or names:
        for ratio in import_module(f"benchmarks.{name}").measure():
            print(row(ratio), flush=True)
