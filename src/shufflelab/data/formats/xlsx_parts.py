"""What openpyxl does not offer for a sheet that is only read. All its private parts are used here.

So pyproject.toml admits only the releases of openpyxl that were tested.
"""

from typing import Any


def xml_of(sheet: Any) -> bytes:
    """The sheet as the workbook stores it, which alone lists its merged cells."""
    with sheet._get_source() as stream:
        return stream.read()


def set_shared_strings(sheet: Any, strings: list[str]) -> None:
    """Replace the table of texts to which the sheet's cells refer by number."""
    sheet._shared_strings = strings
