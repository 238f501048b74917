"""What a check found."""

from __future__ import annotations

from typing import NamedTuple

from xlguess.xlsx.cells import Cell, Value


class Difference(NamedTuple):
    """A cell that is wrong. `formula` is None where the cell holds none.

    `expected` is a value, or a `Near` or `Says` of xlguess.sheets.expected.
    `inputs` holds what a sweep typed to bring the difference out.
    """

    cell: Cell
    formula: str | None
    found: Value
    expected: object
    reason: str
    inputs: dict[str, object] | None = None


class SheetReport(NamedTuple):
    """One sheet's outcome. The first difference is the one that the others follow from."""

    sheet: str
    kind: str
    cells: int
    differences: list[Difference]
    notes: tuple[str, ...] = ()
    swept: int = 0


class Report(NamedTuple):
    """One file's outcome."""

    file: str
    engine: str
    sheets: list[SheetReport]

    @property
    def differences(self) -> list[Difference]:
        return [difference for sheet in self.sheets for difference in sheet.differences]

    @property
    def cells(self) -> int:
        return sum(sheet.cells for sheet in self.sheets)

    @property
    def ok(self) -> bool:
        """Checking nothing is never a pass."""
        return self.cells > 0 and not self.differences
