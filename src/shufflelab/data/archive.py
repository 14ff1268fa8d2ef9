"""Fetching from zip archives: a part of the NSF abstracts, or files known by their content."""

import hashlib
import lzma
import shutil
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

from shufflelab.common.addresses import public_url
from shufflelab.common.errors import InputError
from shufflelab.common.files import atomic_path
from shufflelab.data.download import ByteCounter, download, naming_the_source
from shufflelab.data.nsf import AWARD
from shufflelab.data.nsf_parts import PART_YEARS

# Tried in this order. None has been tried by the project's tests, which use loopback servers.
DEFAULT_SOURCES = [
    "https://archive.ics.uci.edu/ml/machine-learning-databases/nsfabs-mld",
    "https://archive.ics.uci.edu/static/public/134/nsf+research+award+abstracts+1990+2003.zip",
    "https://github.com/camilldesmoulins/SearchEngine/archive/"
    "85f4b89c9b3816b76e5cadc4800bc914a2d45dc9.zip",
]
MAX_ARCHIVE_BYTES = 2_000_000_000


def fetch_part(
    source: str | Path | None, part: str, destination: Path, progress: ByteCounter
) -> str:
    """Write one part of the archive to `destination`, and return the address that served it.

    Parameters
    ----------
    source : str, Path or None
        A URL as a `str` or a local `Path`, either of a folder that holds the parts or of a zip
        file. The zip file may be the part, hold the parts as zips, or hold all the years. With
        None, `DEFAULT_SOURCES` are tried in order. A named source is never replaced by another.
    part : str
        "Part1.zip", "Part2.zip" or "Part3.zip".
    destination : Path
        It appears only once it is a sound zip file with award files of the part's years.
    progress : callable
        Called with the bytes so far and the total.
    """
    faults = []
    for candidate in DEFAULT_SOURCES if source is None else [source]:
        origin = _address(candidate, part)
        try:
            _fetch(origin, part, destination, progress)
        except InputError as error:
            faults.append(f"Cannot use {public_url(str(origin))}: {error}.")
        else:
            return public_url(str(origin))
    way_out = (
        f"Set --nsf-source (NSF_SOURCE for make) to a mirror, or to a folder that holds {part}."
    )
    raise InputError("\n".join(faults) + f" {way_out}")


def fetch_members(
    origin: str | Path, glob: str, sha256: str, destination: Path, progress: ByteCounter
) -> None:
    """Copy the files of a zip archive whose paths end in `glob` into a zip file of their own.

    A host may pack the same files anew, so `sha256` is the digest of what `sha256sum` prints for
    them, without their folders and in the order of their names.
    """
    with (
        naming_the_source(origin),
        atomic_path(destination) as scratch,
        TemporaryDirectory(dir=scratch.parent) as folder,
        _opened(_local_copy(origin, Path(folder), progress)) as archive,
        zipfile.ZipFile(scratch, "w") as copy,
    ):
        paths = ((PurePosixPath(member.filename), member) for member in archive.infolist())
        members = {path.name: member for path, member in paths if path.match(glob)}
        _check_size(list(members.values()))
        listing = hashlib.sha256()
        for name in sorted(members):
            content = archive.read(members[name])
            listing.update(f"{hashlib.sha256(content).hexdigest()}  {name}\n".encode())
            copy.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED, compresslevel=1)
        if not members:
            raise InputError(f"the zip file holds no {glob}")
        if listing.hexdigest() != sha256:
            raise InputError(f"its files {glob} are not those that the study expects")


def verify(path: Path) -> None:
    """Raise `InputError`, with a clause for a message, unless this is a sound zip of awards."""
    with _opened(path) as archive:
        if not any(map(AWARD.search, archive.namelist())):
            raise InputError("the zip file holds no NSF award files")
        _check_size(archive.infolist())
        if damaged := archive.testzip():
            raise zipfile.BadZipFile(damaged)


def _address(source: str | Path, part: str) -> str | Path:
    if isinstance(source, Path):
        return source / part if source.is_dir() else source
    try:
        url = urlsplit(source)
    except ValueError:
        return source  # The download names the fault.
    if url.path.lower().endswith(".zip"):
        return source
    return url._replace(path=f"{url.path.rstrip('/')}/{part}").geturl()


def _fetch(origin: str | Path, part: str, destination: Path, progress: ByteCounter) -> None:
    with atomic_path(destination) as scratch, TemporaryDirectory(dir=scratch.parent) as folder:
        whole = _local_copy(origin, Path(folder), progress)
        _extract_part(_inner_zip(whole, part, Path(folder)) or whole, part, scratch)
        verify(scratch)


def _local_copy(origin: str | Path, folder: Path, progress: ByteCounter) -> Path:
    if isinstance(origin, str):
        download(origin, folder / "download.zip", progress, MAX_ARCHIVE_BYTES, _is_cut_off)
        return folder / "download.zip"
    if not origin.is_file():
        raise InputError("there is no such file")
    return origin


def _inner_zip(path: Path, part: str, folder: Path) -> Path | None:
    """The part, unpacked into `folder`, if the zip file holds it as a zip."""
    with _opened(path) as archive:
        for member in archive.infolist():
            if PurePosixPath(member.filename).name.replace(" ", "").lower() == part.lower():
                _check_size([member])
                with archive.open(member) as packed, (folder / part).open("wb") as stream:
                    shutil.copyfileobj(packed, stream)
                return folder / part
    return None


def _extract_part(path: Path, part: str, destination: Path) -> None:
    """Copy the award files of the part's years; a file that has no others is copied as it is."""
    years = PART_YEARS[part]
    with _opened(path) as archive:
        awards = [(m, int(at[1])) for m in archive.infolist() if (at := AWARD.search(m.filename))]
        wanted = [member for member, year in awards if year in years]
        if not wanted:
            raise InputError(f"the zip file holds no NSF award files of {years[0]} to {years[-1]}")
        if len(wanted) == len(awards):
            shutil.copyfile(path, destination)
            return
        _check_size(wanted)
        with zipfile.ZipFile(destination, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as copy:
            for member in wanted:
                copy.writestr(member.filename, archive.read(member))


@contextmanager
def _opened(path: Path) -> Iterator[zipfile.ZipFile]:
    """The zip file. Its faults, also those met while reading members, become `InputError`."""
    if _is_cut_off(path):
        raise InputError("the zip file is cut off")
    if not zipfile.is_zipfile(path):
        is_page = b"<html" in _head(path).lower() or _head(path).lstrip().startswith(b"<")
        raise InputError("it is an HTML page, not a zip file" if is_page else "it is no zip file")
    try:
        with zipfile.ZipFile(path) as archive:
            yield archive
    except NotImplementedError:
        cause = "the zip file is packed by a method that Python lacks, such as Deflate64"
        raise InputError(f"{cause}; unpack it and zip it again") from None
    except RuntimeError:
        raise InputError("the zip file is encrypted; unpack it and zip it again") from None
    except (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, UnicodeError) as error:
        raise InputError(f"the zip file is damaged ({error})") from None


def _check_size(members: list[zipfile.ZipInfo]) -> None:
    if sum(member.file_size for member in members) > MAX_ARCHIVE_BYTES:
        raise InputError(f"unpacked, it is over the limit of {MAX_ARCHIVE_BYTES // 10**6:,} MB")


def _head(path: Path) -> bytes:
    with path.open("rb") as stream:
        return stream.read(512)


def _is_cut_off(path: Path) -> bool:
    return _head(path)[:2] in (b"PK", b"") and not zipfile.is_zipfile(path)
