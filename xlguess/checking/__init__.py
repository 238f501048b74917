"""Compare a spreadsheet's answers with Python's."""

from __future__ import annotations

import os
from pathlib import Path

from xlguess import files
from xlguess.checking.own import areas_of, compare_all, own_sheets
from xlguess.checking.own_sweep import sweep_all
from xlguess.checking.report import Report
from xlguess.engines import open_engine
from xlguess.errors import XlguessError
from xlguess.xlsx.package import Package


def check(path: str | os.PathLike[str], engine: str = "auto", sweep: bool = False) -> Report:
    """Recalculate a copy of the file and compare it with Python. Raises XlguessError if it cannot."""
    package = Package(files.read(Path(path)), str(path))
    sheets = own_sheets(package)
    if not sheets:
        raise XlguessError(f"{path} has no sheet that can be checked.")
    with open_engine("embedded" if engine == "auto" else engine) as running:
        values = running.calculate(package.content, areas_of(sheets))
        reports = compare_all(sheets, values, running)
        if sweep:
            reports = sweep_all(package.content, sheets, reports, values, running)
        return Report(str(path), running.name, reports)
