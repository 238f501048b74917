"""Check the sheets that xlguess built, and withhold the verdict where the engine may be at fault."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from xlguess.checking.engine_pool import is_embedded, not_trusted
from xlguess.checking.own import OwnSheet, areas_of, compare_all
from xlguess.checking.own_sweep import sweep_all
from xlguess.checking.reading.formulas import (
    PLAIN_FUNCTIONS,
    functions,
    operands,
    reaches_outside,
    unusual_function,
)
from xlguess.checking.report import SheetReport
from xlguess.engines import Engine
from xlguess.errors import EngineError
from xlguess.sheets import cases
from xlguess.xlsx.cells import Cell, CellError, Value

# Our own formulas use these too, in ways that are tested in every engine.
OUR_FUNCTIONS = PLAIN_FUNCTIONS | {"COLUMNS", "ERROR.TYPE", "LOG", "MATCH", "SUMIF", "SUMPRODUCT"}


def check_own(book: bytes, sheets: list[OwnSheet], engine: Engine, sweep: bool) -> list[SheetReport]:
    try:
        return _check(book, sheets, engine, sweep)
    except EngineError as failure:
        if not is_embedded(engine):
            raise
        cause = f"{failure} Check with LibreOffice or Excel."
        return [SheetReport(sheet.tab, sheet.kind, 0, []).withheld(cause) for sheet in sheets]


def _check(book: bytes, sheets: list[OwnSheet], engine: Engine, sweep: bool) -> list[SheetReport]:
    values = engine.calculate(book, areas_of(sheets))
    causes = {sheet.tab: _cause_beforehand(sheet, values, engine) for sheet in sheets}
    for summary in (sheet for sheet in sheets if sheet.kind == cases.KIND):
        linked = (causes.get(area.sheet) for area in summary.areas.values())
        causes[summary.tab] = next(filter(None, linked), "")
    sure = [sheet for sheet in sheets if not causes[sheet.tab]]
    reports = compare_all(sure, values, engine)
    if sweep and sure:
        reports = sweep_all(book, sure, reports, values, engine)
    found = {report.sheet: report for report in reports}
    verdicts = []
    for sheet in sheets:
        report = found.get(sheet.tab) or SheetReport(sheet.tab, sheet.kind, 0, [])
        cause = causes[sheet.tab] or _cause_afterwards(sheet, report, values, engine)
        verdicts.append(report.withheld(cause) if cause else report)
    return verdicts


def _cause_beforehand(own: OwnSheet, values: Mapping[Cell, Value], engine: Engine) -> str:
    if own.kind == cases.KIND:
        return ""
    sheet = own.description(values)
    if is_embedded(engine) and sheet.probe and sheet.probe.doubt:
        return not_trusted(sheet.probe.doubt)
    typed: Sequence[str] = [*(cell.name for cell in sheet.inputs), *sheet.typed_columns]
    for cell in (cell for name in typed for cell in own.areas[name].cells if cell in own.formulas):
        formula, value = own.formulas[cell], values[cell]
        if is_embedded(engine) and (function := unusual_function(formula)):
            return not_trusted(f"{function} in the input {cell.address}")
        if isinstance(value, CellError) and (
            value.code == "#NAME?" or reaches_outside(formula) or is_embedded(engine) and operands(formula)
        ):
            return f"{engine.name} cannot calculate the input {cell.address}, {formula}: it gives {value}."
    return ""


def _cause_afterwards(
    own: OwnSheet, report: SheetReport, values: Mapping[Cell, Value], engine: Engine
) -> str:
    """A user may have rewritten a formula, rightly, in a way that the embedded engine gets wrong."""
    if not report.differences or not is_embedded(engine):
        return ""
    wrong = report.differences[0]
    probe = own.kind != cases.KIND and own.description(values).probe
    usual = OUR_FUNCTIONS.union(functions(probe.formula) if probe else ())
    function = unusual_function(wrong.formula or "", usual)
    return function and not_trusted(f"{function} in {wrong.cell.address}")
