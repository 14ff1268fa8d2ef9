"""Building corpora in the cache, and reading them back."""

from functools import lru_cache
from pathlib import Path
from typing import Any

from shufflelab.common.errors import InputError
from shufflelab.common.files import read_json, write_json
from shufflelab.common.fingerprint import file_digest
from shufflelab.common.importing import resolve
from shufflelab.data.corpus import CorpusSources


def build_corpus(recipe_file: Path) -> None:
    """Write `content.json` and then `about.json` beside the recipe."""
    recipe = read_json(recipe_file)
    years = [read_json(Path(name)) for name in recipe["abstracts"]]
    files = list(map(Path, recipe["files"]))
    sources = CorpusSources({year["about"]["year"]: year["abstracts"] for year in years}, files)
    corpus = resolve(recipe["builder"])(sources, **recipe["arguments"])
    if list(map(file_digest, files)) != recipe["file_digests"]:
        raise InputError("A data file changed while the study was running. Run it again.")
    content = recipe_file.with_name("content.json")
    write_json(content, corpus.content)
    about = {
        "builder": recipe["builder"].partition(":")[2],
        "arguments": recipe["arguments"],
        "digest": file_digest(content),
        "files": [
            {"name": path.name, "sha256": sha256}
            for path, sha256 in zip(files, recipe["file_digests"], strict=True)
        ],
        "nsf_years": [year["about"] for year in years],
        "statistics": corpus.statistics,
    }
    write_json(recipe_file.with_name("about.json"), about)


@lru_cache(maxsize=2)
def load_corpus(cache: Path, corpus: str | None) -> Any:
    return corpus and read_json(cache / "corpora" / corpus / "content.json")
