"""Files carried inside a page, so that it still offers them when it is sent on its own."""

import base64
import gzip
from dataclasses import dataclass
from pathlib import Path

_MEDIA_TYPES = {
    ".csv": "text/csv",
    ".pdf": "application/pdf",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".tex": "application/x-tex",
    ".webp": "image/webp",
    ".gz": "application/gzip",
}
_LARGEST_PLAIN = 100_000


@dataclass(frozen=True)
class Download:
    """A link that saves a file."""

    label: str
    file_name: str
    address: str


def data_address(name: str, content: bytes) -> str:
    """A URL that holds the file itself."""
    media_type = _MEDIA_TYPES.get(Path(name).suffix, "text/plain")
    return f"data:{media_type};base64,{base64.b64encode(content).decode()}"


def download(label: str, name: str, content: bytes) -> Download:
    """A large text is compressed. The page's script unpacks it again as it is saved."""
    if len(content) > _LARGEST_PLAIN and not name.endswith(".pdf"):
        name, content = f"{name}.gz", gzip.compress(content, compresslevel=4, mtime=0)
    return Download(label, name, data_address(name, content))


def downloads(paths: dict[str, Path]) -> list[Download]:
    """Those of the files, by label, that exist."""
    present = {label: path for label, path in paths.items() if path.is_file()}
    return [download(label, path.name, path.read_bytes()) for label, path in present.items()]
