"""Files and figures carried inside a page, so that it still has them when it is sent on its own."""

import base64
import gzip
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from shufflelab.common.files import read_json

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
_LABELS = {".pdf": "PDF", ".svg": "SVG", ".csv": "Data (CSV)"}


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


def page_figures(index: Path) -> list[dict[str, Any]]:
    """The entries of an index of figures whose images are still there, with their files embedded.

    Those of the first release have no `alt`, `inches`, `files` or `phone`.
    """
    figures, folder = [], index.parent
    for entry in read_json(index):
        name = entry["name"]
        # A file that is not listed is left from an earlier drawing, and may show something else.
        files = [folder / file for file in entry.get("files", (f"{name}.pdf", f"{name}.csv"))]
        embedded = {
            "anchor": f"figure-{name}",
            "image": _embedded(folder / f"{name}.png"),
            "phone_image": _embedded(folder / entry["phone"]) if entry.get("phone") else "",
            "downloads": downloads({_LABELS[f.suffix]: f for f in files if f.suffix in _LABELS}),
        }
        figures.append(entry | embedded)
    return [figure for figure in figures if figure["image"]]


def _embedded(path: Path) -> str:
    return data_address(path.name, path.read_bytes()) if path.is_file() else ""
