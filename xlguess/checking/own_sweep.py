"""Retype the inputs of the sheets that xlguess built, and find the smallest that breaks each."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import zip_longest

from xlguess.checking.own import OwnSheet, areas_of, compare_one
from xlguess.checking.report import SheetReport
from xlguess.engines import Engine
from xlguess.progress import progress
from xlguess.sheets import cases
from xlguess.sheets.guards import INPUTS_CHECK, OK, accept
from xlguess.sheets.model import Values
from xlguess.xlsx.cells import Cell, Value


def sweep_all(
    book: bytes,
    sheets: list[OwnSheet],
    reports: list[SheetReport],
    values: Mapping[Cell, Value],
    engine: Engine,
) -> list[SheetReport]:
    """The reports, with what a sweep adds. `values` are those for the inputs as they are."""
    swept = {report.sheet: report for report in reports}
    samples = {sheet: _samples(sheet, values) for sheet in sheets if sheet.kind != cases.KIND}
    # Sheets do not depend on each other, so one calculation serves a sample of each.
    rounds = [
        {sheet: sample for sheet, sample in zip(samples, together, strict=True) if sample}
        for together in zip_longest(*samples.values())
    ]
    scenarios = (
        {
            cell: value
            for sheet, (_, typed) in each.items()
            for cell, value in typed_cells(sheet, typed).items()
        }
        for each in rounds
    )
    results = engine.sweep(book, areas_of(samples), scenarios)
    broken: set[str] = set()
    for result, each in zip(progress(results, len(rounds), "Sweeping"), rounds, strict=True):
        for sheet, (changes, _) in each.items():
            if sheet.tab in broken:
                continue
            report = swept[sheet.tab]
            found = compare_one(sheet, result, engine)[0].differences
            if found:
                broken.add(sheet.tab)
                found = [difference._replace(inputs=changes) for difference in found]
            swept[sheet.tab] = report._replace(swept=report.swept + 1, differences=found + report.differences)
    return list(swept.values())


def typed_cells(sheet: OwnSheet, typed: Values) -> dict[Cell, Value]:
    """The scenario that types these values, given by name. A short list clears the rest of its column."""
    scenario: dict[Cell, Value] = {}
    for name, value in typed.items():
        scenario |= zip_longest(sheet.areas[name].cells, value if isinstance(value, list) else [value])
    return scenario


def _samples(own: OwnSheet, values: Mapping[Cell, Value]) -> list[tuple[Values, Values]]:
    """Each sample: what it changes, and all the inputs, so that no change outlives its sample."""
    shown = own.shown(values)
    sheet = own.description(shown)
    inputs, checks = accept(sheet, shown)
    if checks[INPUTS_CHECK] != OK:
        inputs = {cell.name: cell.default for cell in sheet.inputs}
        if accept(sheet, inputs)[1][INPUTS_CHECK] != OK:
            return []
    unchanged = inputs | {name: [] for name in sheet.typed_columns}
    return [(changes, unchanged | changes) for changes in sheet.samples(inputs)]
