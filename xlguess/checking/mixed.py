"""Check a file that may hold anything: our sheets, other people's tables and GUESS_ cells."""

from __future__ import annotations

from xlguess.checking.calculation import Calculation
from xlguess.checking.engine_pool import EnginePool, is_embedded
from xlguess.checking.options import Options
from xlguess.checking.own import OwnSheet, own_sheets
from xlguess.checking.own_verdict import check_own
from xlguess.checking.reading.book import Book, read_book
from xlguess.checking.reading.converting import Converted
from xlguess.checking.reading.delimited import read_delimited
from xlguess.checking.reading.formulas import mentions_our_functions
from xlguess.checking.report import NO_ENGINE, Report, SheetReport
from xlguess.checking.tables.finding import near_miss
from xlguess.checking.tables.foreign import Foreign
from xlguess.engines import Engine
from xlguess.errors import EngineError, XlguessError, unknown
from xlguess.sheets import FORMAT_NAME
from xlguess.xlsx.package import Package

# This sheet is right both with the add-in and without, and its own check knows the difference.
_ADD_IN_TEST = "functions"


def read_source(source: Package | bytes, label: str) -> Book:
    book = read_book(source) if isinstance(source, Package) else read_delimited(source, label)
    if isinstance(source, Converted):
        source.restore_saved_values(book)
    return book


def check_mixed(source: Package | bytes, label: str, engines: EnginePool, options: Options) -> Report:
    book = read_source(source, label)
    tabs = _chosen_sheets(book, options)
    ours = own_sheets(book.package) if book.package and not options.points_at_cells else []
    others = [tab for tab in tabs if options.points_at_cells or FORMAT_NAME not in book.names.get(tab, {})]
    file = _File(book, ours, Foreign(book, others, options), options)
    if ours and options.values and any(sheet.tab in tabs for sheet in ours):
        raise XlguessError(
            f"{label} has sheets that xlguess built, which are always recalculated. Omit --values."
        )
    if file.has_foreign_formulas:
        report = file.report(engines.surest())
    else:
        report = file.report(engines.quickest() if ours else None)
        if any(sheet.unconfirmed for sheet in report.sheets if sheet.sheet not in others):
            report = file.report(engines.surest())
    sheets = [sheet for sheet in report.sheets if sheet.sheet in tabs or options.points_at_cells]
    if not sheets:
        raise XlguessError(
            f"{label} has nothing to check: no sheet that xlguess built, no GUESS_ cell, and no search under "
            f"headers such as Floor, Bid and Ceiling. {near_miss(book, others)}"
            "Point at the cells with --bids or --grid."
        )
    order = {tab: index for index, tab in enumerate(book.sheets)}
    return report._replace(sheets=sorted(sheets, key=lambda sheet: order[sheet.sheet]))


def _chosen_sheets(book: Book, options: Options) -> list[str]:
    if options.sheet is None:
        return book.sheets
    if tab := book.sheet_called(options.sheet):
        return [tab]
    raise unknown(f"sheet in {book.label}", options.sheet, book.sheets)


class _File:
    def __init__(self, book: Book, ours: list[OwnSheet], foreign: Foreign, options: Options) -> None:
        self._book, self._ours, self._foreign, self._options = book, ours, foreign, options
        self._tests = {sheet.tab for sheet in ours if sheet.kind == _ADD_IN_TEST}
        self._callers = [
            cell
            for cell, formula in book.formulas.items()
            if cell not in book.spilled and mentions_our_functions(formula)
        ]

    @property
    def has_foreign_formulas(self) -> bool:
        return self._foreign.needs_engine or any(cell.sheet not in self._tests for cell in self._callers)

    def report(self, engine: Engine | None) -> Report:
        if not engine:
            return Report(self._book.label, NO_ENGINE, self._foreign.reports(None))
        calculation = Calculation(self._book, engine)
        calls = self._check_calls(calculation) if self._callers else []
        own = check_own(calculation.copy(), self._ours, engine, self._options.sweep) if self._ours else []
        return Report(self._book.label, engine.name, [*own, *self._foreign.reports(calculation), *calls])

    def _check_calls(self, calculation: Calculation) -> list[SheetReport]:
        """It also gives the calculation Python's results, for the cells that depend on the calls."""
        from xlguess.checking.call_report import KIND, report_calls
        from xlguess.checking.calls import resolve

        try:
            resolved = resolve(calculation, self._callers)
        except EngineError as failure:
            if not is_embedded(calculation.engine):
                raise
            tabs = dict.fromkeys(cell.sheet for cell in self._callers)
            return [SheetReport(tab, KIND, 0, []).withheld(str(failure)) for tab in tabs]
        reports = [] if self._options.points_at_cells else report_calls(calculation, resolved)
        results = {cell: edit for cell, edit in resolved.edits.items() if cell.sheet not in self._tests}
        calculation.edits = {**calculation.edits, **results}
        return [
            report._replace(unconfirmed=()) if report.sheet in self._tests else report
            for report in reports
            if report.cells or report.sheet not in self._tests
        ]
