"""The workflow's settings: which studies, and where their data and results are."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from shufflelab.common.bundle import BUNDLE, shipped_studies
from shufflelab.common.errors import InputError, suggestion
from shufflelab.common.fingerprint import digest
from shufflelab.common.places import cache_in
from shufflelab.common.sections import as_list
from shufflelab.pipeline.study_files import find_studies

PRIVATE_SETTINGS = "SHUFFLELAB_PRIVATE_SETTINGS"
"""The environment variable in which `run` hands Snakemake the settings that hold a secret."""
_LINK = ".link-"


@dataclass(frozen=True)
class Settings:
    studies: list[Path]
    is_all: bool
    overrides: list[str]
    nsf_source: str | None
    data_source: Path | None
    cache: Path
    output: Path
    threads: int
    overwrite: bool
    recompute: bool | list[str]
    resources: dict[str, dict[str, int | str]]

    @classmethod
    def from_config(cls, given: Mapping[str, Any]) -> "Settings":
        """Snakemake's `config` over the defaults. Paths are relative to the current folder."""
        defaults = yaml.safe_load((BUNDLE / "config" / "config.yaml").read_bytes())
        # A workflow that includes ours has keys of its own, so only near misses are refused.
        for key in given.keys() - defaults.keys():
            if (hint := suggestion(key, defaults)).endswith("?"):
                raise InputError(f"Unknown setting {key!r}. {hint}")
        config = defaults | dict(given)
        names, source = _texts(config["study"]), str(config["nsf_source"] or "")
        is_url = source.lower().startswith(("http://", "https://"))
        recompute = _texts(config["recompute"] or [])
        is_flag = len(recompute) == 1 and recompute[0].lower() in ("true", "false")
        return cls(
            studies=find_studies(map(_own_first, names)),
            is_all="all" in names,
            overrides=_texts(config["set"]),
            nsf_source=source.rstrip("/") if is_url else str(_path(source)) if source else None,
            data_source=_path(config["data_source"]) if config["data_source"] else None,
            cache=_for_snakemake(cache_in(_typed(config["cache"]), _typed(config["output"]))),
            output=_for_snakemake(_typed(config["output"])),
            threads=int(config["threads"]),
            overwrite=_is_true(config["overwrite"]),
            recompute=_is_true(recompute[0]) if is_flag else recompute,
            resources=config["resources"],
        )

    def known_studies(self) -> dict[str, Path]:
        """Every study whose files can be asked for, by its name in the rules' wildcards."""
        own = {name: path for name, path in _own_studies().items() if is_literal(name)}
        return shipped_studies() | own | dict(zip(self.study_names(), self.studies, strict=True))

    def study_names(self) -> list[str]:
        """The wildcards of the chosen studies."""
        return [_literal_folder(self.output / p.stem, self.output).name for p in self.studies]

    def report_names(self) -> list[str]:
        """The folders whose reports are asked for."""
        return [*self.study_names(), "all"] if self.is_all else self.study_names()


def _own_studies() -> dict[str, Path]:
    return {path.stem: path for path in Path.cwd().glob("config/studies/*.yaml")}


def _own_first(name: str) -> str:
    """A file of the user's wins over a shipped study, so that a new one can hide none."""
    if name in shipped_studies() and Path(f"{name}.yaml").is_file():
        return f"{name}.yaml"
    return str(_own_studies().get(name, name))


def _texts(value: object) -> list[str]:
    return list(map(str, as_list(value)))


def _is_true(value: object) -> bool:
    return str(value).lower() in ("true", "1", "yes")


def _typed(name: object) -> Path:
    return Path(str(name).removeprefix("file://")).expanduser()


def _path(name: object) -> Path:
    return _typed(name).resolve()


def _for_snakemake(path: Path) -> Path:
    """The folder as a user would type it in a target."""
    if path.is_relative_to(Path.cwd()):
        path = path.relative_to(Path.cwd())
    return _literal_folder(path, Path(".snakemake"))


def is_literal(path: str) -> bool:
    """Snakemake takes {x} and <x> in a path for variables, and has no escape for them."""
    return not set("{}<>") & set(path)


def linked(path: Path, links: Path = Path(".snakemake")) -> Path:
    """The path itself, or a link to it in the folder `links` if Snakemake cannot take its name."""
    if is_literal(str(path)):
        return path
    link = links / f"{_LINK}{digest(str(path.resolve()))}"
    links.mkdir(parents=True, exist_ok=True)
    if not link.is_symlink():
        link.symlink_to(path.resolve())
    return link


def unlinked(path: Path) -> Path:
    """A data file under its own name, which tells its format."""
    return path.readlink() if path.name.startswith(_LINK) else path


def _literal_folder(folder: Path, links: Path) -> Path:
    if not is_literal(str(folder)):
        folder.mkdir(parents=True, exist_ok=True)
    return linked(folder, links)
