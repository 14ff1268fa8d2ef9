"""An XML parser that never expands or fetches an entity."""

from pathlib import Path
from xml.parsers import expat

from shufflelab.common.errors import InputError


def safe_parser(path: Path) -> expat.XMLParserType:
    """The standard parser, which stops at the declaration of an entity or of an outside DTD."""

    def refuse(*_: object) -> None:
        raise InputError(
            f"{path} declares XML entities or an external DTD, which are never expanded or "
            "fetched. Remove the DOCTYPE, and write their text in place."
        )

    def check_doctype(name: str, system_id: str | None, public_id: str | None, _: bool) -> None:
        if system_id or public_id:
            refuse()

    parser = expat.ParserCreate()
    parser.StartDoctypeDeclHandler = check_doctype
    parser.EntityDeclHandler = refuse
    parser.SkippedEntityHandler = refuse
    return parser
