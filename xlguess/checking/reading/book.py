"""A file's cells as they are stored, before any calculation."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from xml.etree.ElementTree import Element

from xlguess.checking.reading.formulas import operands
from xlguess.errors import XlguessError
from xlguess.xlsx.cells import Area, Cell, CellError, Value
from xlguess.xlsx.package import Package

MOST_CELLS = 3_000_000
LAST_ROW, LAST_COLUMN = 1_048_576, 16_384
_ERROR = re.compile(r"#[A-Z][A-Z/0_]*[!?]|#N/A|Err:\d+")


class Book:
    """`stored` holds constants, and the values saved with formulas. `package` is None for a CSV.

    Every cell of an array formula is in `formulas`; `arrays` gives its area by its first cell.
    """

    def __init__(self, label: str, sheets: Iterable[str], package: Package | None = None) -> None:
        self.label, self.sheets, self.package = label, list(sheets), package
        self.names = package.names if package else {}
        self.stored: dict[Cell, Value] = {}
        self.formulas: dict[Cell, str] = {}
        self.arrays: dict[Cell, Area] = {}
        self.settings: dict[str, str] = {}

    @cached_property
    def cells(self) -> dict[str, list[Cell]]:
        """Each sheet's cells that hold anything, row by row."""
        cells: dict[str, list[Cell]] = {sheet: [] for sheet in self.sheets}
        for cell in sorted(self.stored.keys() | self.formulas.keys()):
            cells[cell.sheet].append(cell)
        return cells

    @cached_property
    def spilled(self) -> dict[Cell, Cell]:
        """The first cell of the array, for each of its other cells."""
        return {cell: first for first, area in self.arrays.items() for cell in area.cells[1:]}

    def holds(self, cell: Cell) -> bool:
        return cell in self.stored or cell in self.formulas

    def require_room(self, more: int = 0) -> None:
        if len(self.stored) + len(self.formulas) + more > MOST_CELLS:
            raise too_many_cells(self.label)

    def meaning(self, name: str, sheet: str) -> str | None:
        """What a defined name stands for on this sheet."""
        scope, _, name = name.rpartition("!")
        local = self.names.get(scope.strip("'").replace("''", "'") or sheet, {})
        return local.get(name.lower()) or self.names.get(None, {}).get(name.lower())

    def area(self, reference: str, sheet: str) -> Area | None:
        """The cells of a reference or a defined name. A sheet's name may be in any letter case."""
        area = Area.parse(self.meaning(reference, sheet) or reference, sheet)
        name = area and self.sheet_called(area.sheet)
        return area._replace(sheet=name) if area and name else None

    def sheet_called(self, name: str) -> str | None:
        return self._sheets_in_small_letters.get(name.casefold())

    @cached_property
    def _sheets_in_small_letters(self) -> dict[str, str]:
        return {sheet.casefold(): sheet for sheet in self.sheets}

    def source(self, cell: Cell) -> Cell:
        """The cell that this one only repeats, as `=B2` does; else the cell itself."""
        seen = {cell}
        while area := self.area(self.formulas.get(cell, "").lstrip("=+"), cell.sheet):
            if area.size > 1 or area.first in seen:
                break
            seen.add(cell := area.first)
        return cell

    def feeding(self, cells: Iterable[Cell]) -> list[Cell]:
        """These cells and all that their formulas depend on, nearest first."""
        found = list(dict.fromkeys(cells))
        seen, areas = set(found), set()
        for cell in found:  # which grows
            for area in self._areas_in(self.formulas.get(cell, ""), cell.sheet, set()):
                if area not in areas:
                    areas.add(area)
                    fresh = [each for each in self.within(area) if each not in seen]
                    seen.update(fresh)
                    found += fresh
        return found

    def within(self, area: Area) -> list[Cell]:
        if area.size <= len(self.cells[area.sheet]):
            return list(filter(self.holds, area.cells))
        return [
            cell
            for cell in self.cells[area.sheet]
            if area.top <= cell.row <= area.bottom and area.left <= cell.column <= area.right
        ]

    def spelt_out(self, cell: Cell) -> str:
        """The cell's formula, with what each defined name in it stands for."""
        return " ".join(self._with_meanings(self.formulas.get(cell, ""), cell.sheet, set()))

    def _with_meanings(self, formula: str, sheet: str, seen: set[str]) -> Iterator[str]:
        yield formula
        for operand in operands(formula):
            if operand not in seen and (meaning := self.meaning(operand, sheet)):
                seen.add(operand)
                yield from self._with_meanings(meaning, sheet, seen)

    def _areas_in(self, formula: str, sheet: str, seen: set[str]) -> Iterator[Area]:
        for text in self._with_meanings(formula, sheet, seen):
            yield from filter(None, (self.area(_bounded(operand), sheet) for operand in operands(text)))


def error_or_text(text: str) -> CellError | str:
    """For a format that writes an error value as it is displayed."""
    return CellError(text) if _ERROR.fullmatch(text) else text


def too_many_cells(label: str) -> XlguessError:
    return XlguessError(f"{label} has more than the limit of {MOST_CELLS:,} cells.")


def _bounded(reference: str) -> str:
    """`B:B` as `B1:B1048576`."""
    sheet, mark, cells = reference.rpartition("!")
    left, _, right = cells.replace("$", "").partition(":")
    return f"{sheet}{mark}{left}1:{right}{LAST_ROW}" if left.isalpha() and right.isalpha() else reference


def read_book(package: Package) -> Book:
    book = Book(package.label, package.sheets, package)
    for tag in ("workbookPr", "calcPr"):
        for element in package.tree("xl/workbook.xml").iterfind(f"{{*}}{tag}"):
            book.settings |= element.attrib
    strings = [
        _text(item)
        for part in package.parts
        if part.lower().endswith("/sharedstrings.xml")
        for item in package.tree(part)
    ]
    for sheet, part in package.sheets.items():
        if "macrosheets/" not in part:
            for cell, element, formula in package.cells(sheet):
                _add(book, cell, element, formula, strings)
    # A library that cannot calculate saves 0 with every formula, and asks for a calculation on opening.
    if book.settings.get("fullCalcOnLoad") in ("1", "true") and all(
        book.stored.get(cell) in (0, None) for cell in book.formulas
    ):
        book.stored = {cell: value for cell, value in book.stored.items() if cell not in book.formulas}
    return book


def _add(book: Book, cell: Cell, element: Element, formula: str | None, strings: list[str]) -> None:
    book.require_room()
    value = _value(element, strings)
    if value is not None and (value != "" or formula):
        book.stored[cell] = value
    if not formula or formula == "=":  # the cells of a what-if table have no formula text
        return
    book.formulas[cell] = formula
    for array in element.iterfind("{*}f[@t='array']"):
        area = Area.parse(array.get("ref", ""), cell.sheet) or cell.area
        book.require_room(area.size)
        book.arrays[cell] = area
        book.formulas |= dict.fromkeys(area.cells, formula)


def _value(element: Element, strings: list[str]) -> Value:
    kind, text = element.get("t", "n"), element.findtext("{*}v")
    if kind == "inlineStr":
        return "".join(map(_text, element.iterfind("{*}is"))) or text
    if kind == "str" or not text:
        return text if kind == "str" else None
    if kind == "s":
        return strings[int(text)]
    if kind == "b":
        return text in ("1", "true")
    return CellError(text) if kind == "e" else text if kind == "d" else float(text)


def _text(item: Element) -> str:
    return "".join(run.text or "" for path in ("{*}t", "{*}r/{*}t") for run in item.iterfind(path))
