"""Reading the NSF Research Award Abstracts (Pazzani and Meyers, 2003) from their zip files."""

import hashlib
import re
import zipfile
from pathlib import Path
from typing import Any

from shufflelab.common.errors import InputError
from shufflelab.data.corpus import keep_letters

AWARD = re.compile(r"(?:^|/)awards_(\d{4})/(?:.*/)?(a\d{7}\.txt)$")
_HEADING = re.compile(r"(?:^|[\r\n])Abstract *:")

# SHA-256 of each year's letters a-h. Zip files differ between mirrors, so content is compared.
KNOWN_DIGESTS = {
    1990: "477be69eb1eee0c9632975f9e4108bf575a0045654c68f605208c982c10bf70e",
    1991: "bddffef11f6c9f5f047b4bef95213c53e05809c9ea22a7d20bfa01109eb52228",
    1992: "fcc51c201b23be6ed48ef3034a797a1d3f2ea80313419880411a0cdfd4fc13bb",
    1993: "4c73dce315f679a2da69d9bf9178788c4f0f74aeae991e34e7015006d5a2d377",
    1994: "a9ce8a4b37fba578aae4f0a03b26763f82f506adce0ebf31cbba3efedaf1f282",
}


def abstract_of(award: bytes) -> str | None:
    """The award's abstract with white space collapsed; None if it has no usable one."""
    _, *rest = _HEADING.split(award.decode("latin-1"), maxsplit=1)
    abstract = " ".join("".join(rest).split())
    return None if abstract.lower() in ("", "not available") else abstract


def read_year(archive: Path, year: int) -> tuple[list[str], dict[str, Any]]:
    """A year's usable abstracts in file-name order, and its counts and digest."""
    with zipfile.ZipFile(archive) as members:
        matches = filter(None, map(AWARD.search, members.namelist()))
        awards = sorted((match[2], match.string) for match in matches if int(match[1]) == year)
        abstracts = list(filter(None, (abstract_of(members.read(name)) for _, name in awards)))
    if not abstracts:
        raise InputError(f"{archive.name} holds no abstracts of {year}. Try another --nsf-source.")
    letters = keep_letters("".join(abstracts), "abcdefgh")
    sha256 = hashlib.sha256(letters.encode()).hexdigest()
    return abstracts, {
        "year": year,
        "award_files": len(awards),
        "usable": len(abstracts),
        "letters_a_to_h": len(letters),
        "sha256_a_to_h": sha256,
        "matches_known_digest": sha256 == KNOWN_DIGESTS[year] if year in KNOWN_DIGESTS else None,
    }
