"""Fetching a part of the NSF archive from a URL or a folder."""

import shutil
import time
import zipfile
import zlib
from collections.abc import Callable
from pathlib import Path

import pooch
import requests

from shufflelab.common.errors import InputError
from shufflelab.common.files import atomic_path
from shufflelab.data.nsf import AWARD

_PAUSES = (1, 2)
_TIMEOUT_SECONDS = 30
_WAY_OUT = "Set --nsf-source (NSF_SOURCE for make) to a mirror, or to a folder that holds {part}."


def fetch(origin: str | Path, destination: Path, progress: Callable[[int, int], None]) -> None:
    """Copy a file or download a URL to `destination`, which appears only if it is a sound archive.

    `progress` is told the bytes so far and the total, 0 where the server gives none.
    """
    try:
        with atomic_path(destination) as scratch:
            if isinstance(origin, Path):
                shutil.copyfile(origin, scratch)
            else:
                _download(origin, scratch, progress)
            verify(scratch)
    except InputError as error:
        way_out = _WAY_OUT.format(part=destination.name)
        raise InputError(f"Cannot use {origin}: {error}. {way_out}") from None


def _download(url: str, scratch: Path, progress: Callable[[int, int], None]) -> None:
    # pooch's own retries would also repeat a 404, and it cannot see a cut without a known hash.
    for pause in (*_PAUSES, 0):
        downloader = pooch.HTTPDownloader(
            progressbar=_Meter(progress), chunk_size=1 << 16, timeout=_TIMEOUT_SECONDS
        )
        try:
            downloader(url, str(scratch), None)
        except requests.HTTPError as error:
            assert error.response is not None
            status = error.response.status_code
            cause = f"the server answered {status} {error.response.reason}"
            if status < 500 and status != 429:
                raise InputError(cause) from None
        except requests.exceptions.ChunkedEncodingError:
            cause = "the download was cut off"
        except requests.exceptions.SSLError:
            cause = "no secure connection could be made"
        except (requests.ConnectionError, requests.Timeout):
            cause = "the server cannot be reached; check the network connection"
        except requests.RequestException as error:
            raise InputError(str(error)) from None
        else:
            if not _is_cut_off(scratch):
                return
            cause = "the download was cut off"
        time.sleep(pause)
    raise InputError(f"{cause} ({len(_PAUSES) + 1} attempts)")


def _head(path: Path) -> bytes:
    with path.open("rb") as stream:
        return stream.read(512)


def _is_cut_off(path: Path) -> bool:
    return _head(path)[:2] in (b"PK", b"") and not zipfile.is_zipfile(path)


def verify(path: Path) -> None:
    if _is_cut_off(path):
        raise InputError("the zip file is cut off")
    if not zipfile.is_zipfile(path):
        is_page = b"<html" in _head(path).lower() or _head(path).lstrip().startswith(b"<")
        raise InputError("it is an HTML page, not a zip file" if is_page else "it is no zip file")
    try:
        with zipfile.ZipFile(path) as archive:
            if not any(map(AWARD.search, archive.namelist())):
                raise InputError("the zip file holds no NSF award files")
            if damaged := archive.testzip():
                raise zipfile.BadZipFile(damaged)
    except (zipfile.BadZipFile, zlib.error) as error:
        raise InputError(f"the zip file is damaged ({error})") from None


class _Meter:
    """The part of tqdm's interface that pooch calls."""

    def __init__(self, progress: Callable[[int, int], None]) -> None:
        self.progress, self.done, self.total = progress, 0, 0

    def update(self, count: int) -> None:
        self.done += count
        self.progress(min(self.done, self.total or self.done), self.total)

    def reset(self) -> None:
        self.done = 0

    def close(self) -> None:
        pass
