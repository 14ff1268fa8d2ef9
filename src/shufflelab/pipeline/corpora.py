"""Building corpora, and reading them back from the cache."""

import hashlib
import json
from functools import lru_cache
from pathlib import Path
from typing import Any

from shufflelab.common.files import read_json
from shufflelab.common.fingerprint import file_digest
from shufflelab.common.importing import resolve
from shufflelab.pipeline.requests import CorpusRequest


def build_corpus(request: CorpusRequest, abstracts: list[Path], files: list[Path]) -> list[str]:
    """The text of `content.json`, which runs read, and of `about.json`, for the provenance."""
    from shufflelab.data.corpus import CorpusSources  # The worker needs none of the readers.

    years = list(map(read_json, abstracts))
    by_year = {year["about"]["year"]: year["abstracts"] for year in years}
    corpus = resolve(request.builder)(CorpusSources(by_year, files), **request.arguments)
    content = json.dumps(corpus.content) + "\n"
    about = {
        "builder": request.builder.partition(":")[2],
        "arguments": request.arguments,
        "digest": hashlib.sha256(content.encode()).hexdigest(),
        "files": [{"name": path.name, "sha256": file_digest(path)} for path in files],
        "nsf_years": [year["about"] for year in years],
        "statistics": corpus.statistics,
    }
    return [content, json.dumps(about) + "\n"]


@lru_cache(maxsize=2)
def load_corpus(content: Path | None) -> Any:
    return content and read_json(content)


def about_corpus(content: Path) -> dict[str, Any]:
    return read_json(content.with_name("about.json"))
