"""The ways into a spreadsheet, and the file that each one takes."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import NamedTuple

from xlguess import files
from xlguess.addins import excel, lambda_book, lite, oxt
from xlguess.errors import XlguessError


class Route(NamedTuple):
    serves: str
    default_name: str
    builders: Mapping[str, Callable[[], bytes]]  # by the ending of the file's name
    next_step: str

    def write(self, path: Path | None = None, force: bool = False) -> Path:
        """Write the route's file. One that holds anything else is replaced only with `force`."""
        path = path or Path(self.default_name)
        files.require_writable(path)
        if path.suffix.lower() not in self.builders:
            raise XlguessError(f"Cannot write {path}: its name must end in {' or '.join(self.builders)}.")
        content = self.builders[path.suffix.lower()]()
        if path.exists() and not force and files.read(path) != content:
            raise XlguessError(f"{path} exists, with other content. Add --force to replace it, or use -o.")
        files.write(path, content)
        return path


ROUTES = {
    "libreoffice": Route(
        "LibreOffice Calc",
        "xlguess.oxt",
        {".oxt": oxt.build},
        "Add it in LibreOffice under Tools > Extensions, and restart LibreOffice.",
    ),
    "excel": Route(
        "Excel for Windows, through xlwings and this Python",
        "xlguess.xlam",
        {suffix: partial(excel.build, suffix) for suffix in (".xlam", ".xlsm")},
        "It calls the Python that built it, so it works only in Excel for Windows on this computer. "
        "Open it there and enable its macros.",
    ),
    "lite": Route(
        "Excel for macOS, Windows and the web, through xlwings Lite",
        "main.py",
        {".py": lite.build},
        "Paste all of it over main.py in the xlwings Lite editor.",
    ),
    "lambda": Route(
        "Excel 365 and 2024, with nothing installed: GUESS_COST only",
        "lambda.xlsx",
        {".xlsx": lambda_book.build},
        "Open it in Excel 365 or 2024 and type =GUESS_COST(10).",
    ),
}
