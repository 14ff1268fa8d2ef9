"""The building blocks of study files: mappings with known keys, and lists of values."""

from collections import Counter
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from shufflelab.common.errors import InputError, suggestion

Value = TypeVar("Value")


def as_list(value: Any) -> Any:
    return value if isinstance(value, list) else [value]


def expand_names(entries: Any) -> Any:
    return [{"name": entry} if isinstance(entry, str) else entry for entry in as_list(entries)]


def no_repeats(values: list[Any]) -> list[Any]:
    for text, count in Counter(map(repr, values)).items():
        if count > 1:
            raise ValueError(f"{text} is listed twice; remove one")
    return values


Axis = Annotated[
    list[Value], Field(min_length=1), BeforeValidator(as_list), AfterValidator(no_repeats)
]
"""Distinct values. A lone value counts as a list of one."""


def _known_encoding(encoding: str) -> str:
    try:
        "a".encode(encoding)
    except LookupError:
        raise ValueError(f"unknown encoding {encoding!r}; try utf-8, utf-16 or cp1252") from None
    return encoding


Encoding = Annotated[str, AfterValidator(_known_encoding)]
Count = Annotated[int, Field(ge=1)]
Share = Annotated[float, Field(ge=0, le=1)]
Year = Annotated[int, Field(ge=1990, le=2003)]


class Section(BaseModel):
    """A mapping in a study file. Unknown keys and loose types are refused."""

    model_config = ConfigDict(
        extra="forbid", strict=True, frozen=True, allow_inf_nan=False, defer_build=True
    )

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, data: Any) -> Any:
        for key in data if isinstance(data, dict) else ():
            if key not in cls.model_fields:
                raise ValueError(f"unknown key {key!r}. {suggestion(key, cls.model_fields)}")
        return data


def existing_file(name: str, folder: Path) -> Path:
    path = folder / Path(name).expanduser()
    if not path.is_file():
        raise InputError(f"there is no file {path}. Paths are relative to the study file.")
    return path
