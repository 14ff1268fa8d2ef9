"""The workflow's settings: which studies, and where their data and results are."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from shufflelab.common.bundle import BUNDLE
from shufflelab.common.errors import InputError, suggestion
from shufflelab.common.sections import as_list
from shufflelab.pipeline.study_files import find_studies


@dataclass(frozen=True)
class Settings:
    studies: list[Path]
    is_all: bool
    nsf_source: str | Path
    cache: Path
    output: Path
    threads: int
    overwrite: bool

    @classmethod
    def from_config(cls, given: Mapping[str, Any]) -> "Settings":
        """Snakemake's `config` over the defaults. Paths are relative to the current folder."""
        defaults = yaml.safe_load((BUNDLE / "config" / "config.yaml").read_bytes())
        for key in given.keys() - defaults.keys():
            raise InputError(f"Unknown setting {key!r}. {suggestion(key, defaults)}")
        config = defaults | dict(given)
        names = list(map(str, as_list(config["study"])))
        source = str(config["nsf_source"])
        is_url = source.lower().startswith(("http://", "https://"))
        return cls(
            studies=find_studies(names),
            is_all="all" in names,
            nsf_source=source.rstrip("/") if is_url else _folder(source),
            cache=_folder(config["cache"]),
            output=_folder(config["output"]),
            threads=int(config["threads"]),
            overwrite=str(config["overwrite"]).lower() in ("true", "1", "yes"),
        )


def _folder(name: object) -> Path:
    return Path(str(name).removeprefix("file://")).expanduser().resolve()
