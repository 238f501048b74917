"""Recalculate a copy of a workbook: in the embedded engine, in LibreOffice or in Excel."""

from __future__ import annotations

from xlguess.engines.base import Engine, Scenario
from xlguess.errors import unknown

__all__ = ["ENGINES", "Engine", "Scenario", "open_engine"]

ENGINES = ("embedded", "libreoffice", "excel")


def open_engine(name: str) -> Engine:
    """The named engine, to use in a `with` block. Raises EngineError where this machine lacks it."""
    if name == "embedded":
        from xlguess.engines.embedded import Embedded

        return Embedded()
    if name == "libreoffice":
        from xlguess.engines.libreoffice import LibreOffice

        return LibreOffice()
    if name == "excel":
        from xlguess.engines.excel import Excel

        return Excel()
    raise unknown("engine", name, ENGINES)
