"""Typed records that are stored as JSON, and the rows of result tables."""

from typing import Any

from pydantic import BaseModel, ConfigDict

Cell = str | int | float | bool | None
Row = dict[str, Cell]


class Record(BaseModel):
    """Frozen fields that survive a round trip through JSON."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)

    def as_json(self) -> dict[str, Any]:
        """Only the fields that were given, so that a new optional field changes no digest."""
        return self.model_dump(mode="json", exclude_unset=True)
