"""xlguess check: compare a spreadsheet's answers with Python's."""

from __future__ import annotations

from xlguess.checking import check
from xlguess.cli.parser import Parser
from xlguess.engines import ENGINES


def run(arguments: list[str]) -> int:
    parser = Parser("check")
    parser.add_argument("file")
    parser.add_argument("--engine", choices=("auto", *ENGINES), default="auto")
    parser.add_argument("--sweep", action="store_true")
    options = parser.parse_args(arguments)
    report = check(options.file, options.engine, options.sweep)
    print(f"{report.file}: {report.cells} cells, {report.engine}")
    for sheet in report.sheets:
        print(sheet.sheet, sheet.cells, sheet.swept, sheet.differences[:1])
    return 0 if report.ok else 1
