"""The rows of a toric study that its tables and figures both start from."""

import pandas as pd

from shufflelab.analysis.results import Results


def runs_of_part(results: Results, part: str) -> pd.DataFrame:
    """Its runs that are ok. Known grammars keep the others too, which have no measures."""
    runs = results.runs[results.runs["part"] == part]
    is_ok = runs["status"] == "ok"
    if part != "known" or not is_ok.any():
        runs = runs[is_ok]
    return runs.astype({name: "Int64" for name in ("train_size", "steps") if name in runs})


def with_baselines(runs: pd.DataFrame) -> pd.DataFrame:
    """Runs on known grammars, with the baselines' repeated for each length of chain."""
    chains, baselines = runs[runs["steps"].notna()], runs[runs["steps"].isna()]
    lengths = chains[["source", "train_size", "steps"]].drop_duplicates()
    return pd.concat([chains, baselines.drop(columns="steps").merge(lengths)], ignore_index=True)
