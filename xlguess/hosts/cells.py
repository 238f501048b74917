"""A cell function's result as any host's cells can hold it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from xlguess.functions import CellFunction


def as_cells(function: CellFunction, result: Any) -> Any:
    """One float, or rows of floats and text. A series becomes a column."""
    if function.shape == "value":
        return _cell(result)
    rows: Sequence[Sequence[object]] = result if function.shape == "table" else [[each] for each in result]
    return tuple(tuple(map(_cell, row)) for row in rows)


def _cell(value: Any) -> float | str:
    # No host takes a Fraction, and an int past 32 bits is an error in some.
    return "" if value is None else value if isinstance(value, str) else float(value)
