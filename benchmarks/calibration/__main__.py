"""python -m benchmarks.calibration [TRIALS [WORDS]]: print the table of docs/comparing.md.

With WORDS, only the cells whose names hold them are run.
"""

import sys
from math import isnan

from benchmarks.calibration.cells import CELLS, CHANCE_CELLS, rates


def row(name: str, trials: int) -> str:
    found = rates(name, trials)
    shares = ["" if isnan(share) else f"{share:.1%}" for share in found[:3]]
    verdict = "**no**" if found.is_miss else "yes"
    if found.tested < 0.995:
        verdict += f"; {1 - found.tested:.0%} have no test"
    return f"| {' | '.join([name, *shares, verdict])} |"


if __name__ == "__main__":
    trials, words = int(sys.argv[1]) if sys.argv[1:] else 1000, " ".join(sys.argv[2:])
    print("| design | false alarms | coverage | power | holds its level |")
    print("| --- | --- | --- | --- | --- |")
    for name in (*CELLS, *CHANCE_CELLS):
        if words in name:
            print(row(name, trials), flush=True)
