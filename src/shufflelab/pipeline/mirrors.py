"""Finding a download in a folder of copies."""

from pathlib import Path, PurePosixPath
from urllib.parse import unquote, urlsplit

from shufflelab.pipeline.plan import url_name
from shufflelab.pipeline.runs import Download


def copy_in(mirror: Path, download: Download) -> Path:
    """The copy under its own name, or in folders that are named as at the end of its URL."""
    folders = PurePosixPath(unquote(urlsplit(download.url).path)).parent.parts[1:]
    flat = mirror / url_name(download)
    nested = (mirror.joinpath(*folders[first:], flat.name) for first in range(len(folders)))
    return flat if ".." in folders else next(filter(Path.is_file, nested), flat)
