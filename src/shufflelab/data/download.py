"""Copying a file from a URL or a local mirror, so that it appears whole or not at all."""

import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import requests
from urllib3.exceptions import HTTPError, InvalidHeader
from urllib3.util import Retry

from shufflelab.common.addresses import public_text, public_url
from shufflelab.common.errors import InputError
from shufflelab.common.files import atomic_path
from shufflelab.common.fingerprint import file_digest
from shufflelab.common.unpacking import MAX_FILE_BYTES

ByteCounter = Callable[[int, int], None]
"""Is told the bytes so far and the total, which is 0 where the server gives none."""

_PAUSES = (1, 2)
_LONGEST_PAUSE = 120
_TIMEOUT_SECONDS = 30
_WHOLE_FILE_STATUSES = (200, 203)
# With 202, the server is still preparing the file.
_TEMPORARY_STATUSES = (202, 408, 425, 429)


class _TemporaryError(Exception):
    """A fault that another attempt may not meet. `pause` is the wait that the server asks for."""

    def __init__(self, cause: str, pause: float = 0) -> None:
        super().__init__(cause)
        self.pause = pause


def as_origin(source: str) -> str | Path:
    """A URL stays text, and anything else is a path."""
    is_url = source.lower().startswith(("http://", "https://"))
    return source if is_url else Path(source.removeprefix("file://")).expanduser().resolve()


def fetch_file(origin: str | Path, sha256: str, destination: Path, progress: ByteCounter) -> None:
    """Fetch a corpus file, and keep it only if it has the expected digest.

    Parameters
    ----------
    origin : str or Path
        A URL as a `str`, or a file of a local mirror as a `Path`.
    sha256 : str
        The digest of the file's bytes, in hexadecimal.
    destination : Path
        Where the file appears.
    progress : callable
        Called with the bytes so far and the total.
    """
    with naming_the_source(origin), atomic_path(destination) as scratch:
        if isinstance(origin, str):
            download(origin, scratch, progress, MAX_FILE_BYTES)
        elif origin.is_file():
            shutil.copyfile(origin, scratch)
        else:
            raise InputError("there is no such file")
        if (found := file_digest(scratch)) != sha256.lower():
            raise InputError(f"its SHA-256 is {found}, but the study expects {sha256}")


@contextmanager
def naming_the_source(origin: str | Path) -> Iterator[None]:
    """Put the clause of an `InputError` in a sentence that says how to use another copy."""
    try:
        yield
    except InputError as error:
        raise InputError(
            f"Cannot use {public_url(str(origin))}: {error}. "
            "Set --data-source (DATA_SOURCE for make) to a folder that holds the right file."
        ) from None


def download(
    url: str,
    path: Path,
    progress: ByteCounter,
    max_bytes: int,
    is_cut_off: Callable[[Path], bool] = lambda _: False,
) -> None:
    """Write a URL's content to `path`, trying again after a temporary fault.

    `is_cut_off` recognises a partial file from a server that announces no length. The message of
    an `InputError` is a clause, for the caller to put in a sentence.
    """
    for pause in (*_PAUSES, None):
        try:
            _attempt(url, path, progress, max_bytes)
            if is_cut_off(path):
                raise _TemporaryError("the download was cut off")
            return
        except _TemporaryError as fault:
            if fault.pause > _LONGEST_PAUSE:
                raise InputError(f"{fault}, and asks for a wait of {fault.pause:.0f} s") from None
            if pause is None:
                raise InputError(f"{fault} ({len(_PAUSES) + 1} attempts)") from None
            time.sleep(max(pause, fault.pause))


def _attempt(url: str, path: Path, progress: ByteCounter, max_bytes: int) -> None:
    # Some servers label a .gz file as gzip-encoded. Its digest is that of the packed bytes.
    headers = {"Accept-Encoding": "identity"}
    try:
        with requests.get(
            url,
            headers=headers,
            stream=True,
            timeout=_TIMEOUT_SECONDS,
            hooks={"response": _skip_body},
        ) as response:
            _check_status(response)
            total, done = response.raw.length_remaining or 0, 0
            _check_size(total, max_bytes)
            unpack = not response.url.partition("?")[0].endswith(".gz")
            with path.open("wb") as stream:
                for chunk in response.raw.stream(1 << 16, decode_content=unpack):
                    done += stream.write(chunk)
                    _check_size(done, max_bytes)
                    progress(min(done, total or done), total)
    except requests.exceptions.SSLError:
        raise _TemporaryError("no secure connection could be made") from None
    except (requests.ConnectionError, requests.Timeout):
        cause = "the server cannot be reached; check the network connection"
        raise _TemporaryError(cause) from None
    except (requests.RequestException, ValueError) as error:
        raise InputError(
            public_text(str(error).replace(url, public_url(url))).rstrip(".")
        ) from None
    except HTTPError:
        raise _TemporaryError("the download was cut off") from None


def _skip_body(response: requests.Response, **_: object) -> None:
    """requests would unpack the body of a redirect, and fail where it is wrongly labelled gzip."""
    if response.is_redirect:
        response.raw.headers.discard("Content-Encoding")


def _check_size(size: int, max_bytes: int) -> None:
    if size > max_bytes:
        raise InputError(f"it is over the limit of {max_bytes // 10**6:,} MB")


def _check_status(response: requests.Response) -> None:
    if response.status_code in _WHOLE_FILE_STATUSES:
        return
    cause = f"the server answered {response.status_code} {response.reason}"
    if response.status_code < 500 and response.status_code not in _TEMPORARY_STATUSES:
        raise InputError(cause)
    try:
        pause = Retry().parse_retry_after(response.headers.get("Retry-After", "0"))
    except (InvalidHeader, ValueError, OverflowError):
        pause = 0
    raise _TemporaryError(cause, pause)
