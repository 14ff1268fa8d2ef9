"""Reading the NSF Research Award Abstracts (Pazzani and Meyers, 2003) from their zip files."""

import hashlib
import json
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
    1995: "8a2a5946cea1b28cd93bdc795eb62c3f0a601493518ff2a03aa2f284bdab5e46",
    1996: "72579cd1c92598aa11a73ce187b8cacf00c7f10e11432df6be786e82c454356f",
    1997: "f78d8fbeafc7b14d057f46e59578d2343840fda458b7106f56e9ce2ad542c020",
    1998: "74b82419b1b5d96b1304f727933290bea343f0fecc1ba7f7bf674ba0d654c5cb",
    1999: "1ed2e4d44b50d97356db0bf2da230a7e22728df199d57495a01ba6441e93f49c",
    2000: "961ba1edadb9bf899c40733ae9b4d18caa29f5344f8c80bb08946441aa7f71fe",
    2001: "217e2c8fe5a9083f6b275b04ef98add444d3e0598dd7f84ea13cfeeabc4a81f1",
    2002: "28b871b9b86e93b37f5b8373b8b0f99fbbaab753851c20fa37b451bda5e4f0ef",
    2003: "5f6432a8a2d4dad2c86dbeed7d623f36857d9cd212e5f86786cbb57e01c15969",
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
        "matches_known_digest": sha256 == KNOWN_DIGESTS[year],
    }


def year_json(archive: Path, year: int) -> str:
    """The year as the cache keeps it."""
    abstracts, about = read_year(archive, year)
    return json.dumps({"about": about, "abstracts": abstracts})
