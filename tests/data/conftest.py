import io
import random
import zipfile

import pytest


@pytest.fixture(scope="session")
def tiny_archive():
    """The bytes of a made-up Part1.zip."""
    rng, content = random.Random(0), io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for year in (1992, 1993):
            for number in range(5):
                text = "".join(rng.choices("abcdefgh xyz", k=600))
                name = f"Part1/awards_{year}/awd_{year}_00/a{year % 100}0000{number}.txt"
                archive.writestr(name, f"Title : Made up\nAbstract    :\n {text}\n")
    return content.getvalue()
