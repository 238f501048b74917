"""Have an engine calculate a stranger's workbook, and know when its word cannot be taken."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from xlguess.checking.engine_pool import is_embedded, not_trusted
from xlguess.checking.reading.book import Book
from xlguess.checking.reading.formulas import (
    PLAIN_FUNCTIONS,
    display_name,
    embedded_doubt,
    function_called,
    functions,
    mentions_our_functions,
    reaches_outside,
)
from xlguess.checking.reading.inert import Edits, Formula, inert_copy
from xlguess.engines import Engine, Scenario
from xlguess.xlsx.cells import Area, Cell, CellError, Value

Values = dict[Cell, Value]
UNKNOWN_NAME = CellError("#NAME?")
_VOLATILE = {"NOW", "TODAY", "RAND", "RANDBETWEEN", "RANDARRAY"}


class Calculation:
    """`edits` are made in every copy that the engine is given."""

    def __init__(self, book: Book, engine: Engine) -> None:
        self.book, self.engine = book, engine
        # A random secret keeps the value that it was saved with, so a report speaks of what its reader sees.
        self.edits: Edits = {
            cell: book.stored[cell]
            for cell, formula in book.formulas.items()
            if cell in book.stored and _only_volatile(formula)
        }

    def copy(self, edits: Edits | None = None) -> bytes:
        return inert_copy(self.book, {**self.edits, **(edits or {})})

    def values(self, cells: Iterable[Cell], edits: Edits | None = None) -> Values:
        areas = _runs(cells)
        return self.engine.calculate(self.copy(edits), areas) if areas else {}

    def sweep(self, cells: Iterable[Cell], scenarios: Iterable[Scenario]) -> Iterator[Values]:
        return self.engine.sweep(self.copy(), _runs(cells), scenarios)

    def excuse(self, wrong: Sequence[Cell]) -> str:
        """Why these cells may be wrong here and yet right for their author; nothing if they cannot be."""
        feeding = [cell for cell in self.book.feeding(wrong) if cell in self.book.formulas]
        if not feeding:
            return ""
        if self.book.settings.get("fullPrecision") in ("0", "false"):
            return "The workbook calculates with numbers as displayed. Check its stored values with --values."
        for cell in feeding:
            formula = self.book.spelt_out(cell)
            saved = cell in self.book.stored and reaches_outside(self.book.formulas[cell])
            if reaches_outside(formula) and not saved and not mentions_our_functions(formula):
                return f"{_named(cell)} links to something outside the workbook, which is never fetched."
        if is_embedded(self.engine):
            doubt = self.doubt(feeding)
            return doubt and not_trusted(doubt)
        return self._unknown_function(feeding)

    def doubt(self, cells: Iterable[Cell]) -> str:
        """The first thing in these cells that the embedded engine is not trusted with."""
        for cell in cells:
            formula = self.book.spelt_out(cell)
            if cell in self.edits and not mentions_our_functions(formula) or reaches_outside(formula):
                continue
            array = (cell in self.book.arrays or cell in self.book.spilled) and not mentions_our_functions(
                formula
            )
            if doubt := embedded_doubt(formula) or array and "an array formula":
                return f"{doubt} in {_named(cell)}"
        return ""

    def _unknown_function(self, cells: Iterable[Cell]) -> str:
        """Ask the engine about each function on its own: in the sheet, IFERROR may hide its answer."""
        used: dict[str, Cell] = {}
        for cell in cells:
            formula = self.book.spelt_out(cell)
            for name in functions(formula):
                if name not in PLAIN_FUNCTIONS and not function_called(name) and not reaches_outside(formula):
                    used.setdefault(name, cell)
        trials = {Cell("Trial", row, 1): name for row, name in enumerate(used, start=1)}
        # The prefixes are small letters in a file.
        calls = {
            cell: Formula(f"={name.removesuffix(display_name(name)).lower()}{display_name(name)}(1)")
            for cell, name in trials.items()
        }
        answers = Calculation(Book(self.book.label, ["Trial"]), self.engine).values(trials, calls)
        for cell, name in trials.items():
            if answers[cell] == UNKNOWN_NAME:
                return (
                    f"{self.engine.name} does not know {display_name(name)} in {_named(used[name])}, and "
                    "macros are never run. If it is no typing slip, check the stored values with --values."
                )
        return ""


def _named(cell: Cell) -> str:
    return f"{cell.sheet}!{cell.address}"


def _only_volatile(formula: str) -> bool:
    upper = formula.upper()
    if not any(name in upper for name in _VOLATILE):
        return False
    return not _VOLATILE.isdisjoint(map(display_name, functions(formula))) and not mentions_our_functions(
        formula
    )


def _runs(cells: Iterable[Cell]) -> list[Area]:
    """The cells as unbroken pieces of columns, however far apart those lie."""
    runs: list[Area] = []
    for cell in sorted(set(cells), key=lambda cell: (cell.sheet, cell.column, cell.row)):
        if runs and (runs[-1].sheet, runs[-1].bottom + 1, runs[-1].left) == cell:
            runs[-1] = runs[-1]._replace(bottom=cell.row)
        else:
            runs.append(cell.area)
    return runs
