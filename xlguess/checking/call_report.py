"""Compare the values saved in GUESS_ cells, which came from the user's own add-in, with Python's."""

from __future__ import annotations

from itertools import groupby

from xlguess.checking.calculation import Calculation
from xlguess.checking.calls import Resolved
from xlguess.checking.causes import cause_first
from xlguess.checking.reading.book import Book
from xlguess.checking.report import Difference, SheetReport
from xlguess.checking.text_report import shown
from xlguess.sheets.expected import agrees, near
from xlguess.xlsx.cells import Cell, CellError, Value

KIND = "calls"
_REFUSALS = ("#VALUE!", "#NUM!", "#DIV/0!", "#REF!")
_NOTE = (
    "The GUESS_ cells were not recalculated, as that takes the add-in. The values saved in the file were "
    "compared with Python's for the arguments as they are now."
)
_DIFFERS = "its saved value differs from Python's: it is wrong, or stale until recalculated and saved"


def report_calls(calculation: Calculation, resolved: Resolved) -> list[SheetReport]:
    by_sheet = groupby(sorted(resolved.expected), key=lambda cell: cell.sheet)
    return [_report(calculation, resolved, sheet, list(cells)) for sheet, cells in by_sheet]


def _report(calculation: Calculation, resolved: Resolved, sheet: str, cells: list[Cell]) -> SheetReport:
    book = calculation.book
    compared, differences, unanswered, unconfirmed = 0, [], [], []
    for cell in cells:
        first, saved, expected = book.spilled.get(cell, cell), book.stored.get(cell), resolved.expected[cell]
        if first in resolved.problems:
            if first == cell:
                unconfirmed.append(f"{cell.address}: {resolved.problems[cell]}")
        elif _unanswered(book, cell, resolved):
            unanswered.append(cell)
        elif _agrees(saved, expected):
            compared += 1
        else:
            differences.append(Difference(cell, book.formulas[cell], saved, expected, _DIFFERS))
    if unanswered:
        more = f" and {len(unanswered) - 1:,} more" if unanswered[1:] else ""
        unconfirmed.append(
            f"No answer from the add-in is saved in {unanswered[0].address}{more}; Python gives "
            f"{shown(resolved.expected[unanswered[0]])} there. Save it in a program that has the add-in."
        )
    differences = cause_first(differences, {})
    if excuse := calculation.excuse([difference.cell for difference in differences[:1]]):
        differences, unconfirmed = [], [*unconfirmed, excuse]
    compared += len(differences)
    return SheetReport(sheet, KIND, compared, differences, (_NOTE,) * (compared > 0), 0, tuple(unconfirmed))


def _unanswered(book: Book, cell: Cell, resolved: Resolved) -> bool:
    """Whether the cell was saved uncalculated, or as a program without the add-in shows it."""
    saved, expected = book.stored.get(cell), resolved.expected[cell]
    if saved is None:
        return cell not in book.spilled or book.spilled[cell] not in book.stored or not agrees(None, expected)
    if isinstance(saved, CellError) and saved.code not in _REFUSALS:
        return saved != expected or saved == resolved.missing[cell]
    return agrees(saved, resolved.missing[cell]) and not _agrees(saved, expected)


def _agrees(saved: Value, expected: Value) -> bool:
    if isinstance(expected, CellError):  # xlwings can only show a refusal as text
        return isinstance(saved, (CellError, str))
    if isinstance(saved, bool) or isinstance(expected, bool):  # LibreOffice's TRUE is 1
        return saved == expected
    return agrees(saved, near(expected) if isinstance(expected, float) and expected % 1 else expected)
