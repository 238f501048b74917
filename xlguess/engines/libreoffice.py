"""Recalculate in a real, headless LibreOffice."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import count, islice
from pathlib import Path
from typing import Any

from xlguess.engines.base import Engine, Scenario, changes_only
from xlguess.engines.office import INSIDE_OFFICE, Office
from xlguess.xlsx.cells import Area, Cell, CellError, Value

_CELLS_IN_A_REPLY = 50_000
_MOST_SCENARIOS_IN_A_REPLY = 50


class LibreOffice(Engine):
    def __init__(self, profile: Path | None = None) -> None:
        self._office = Office(profile)
        self._file_numbers = count()

    @cached_property
    def name(self) -> str:
        return f"LibreOffice {self._run('version')}"

    def sweep(
        self, book: bytes, areas: Sequence[Area], scenarios: Iterable[Scenario]
    ) -> Iterator[dict[Cell, Value]]:
        cells = [cell for area in areas for cell in area.cells]
        batch_size = min(_MOST_SCENARIOS_IN_A_REPLY, 1 + _CELLS_IN_A_REPLY // (len(cells) + 1))
        path = self._scratch_file("xlsx")
        path.write_bytes(book)
        self._run("load", path=str(path))
        pending = changes_only(scenarios)
        while batch := [list(scenario.items()) for scenario in islice(pending, batch_size)]:
            for values in self._run("sweep", path=str(path), areas=areas, scenarios=batch):
                yield dict(zip(cells, map(_value, values), strict=True))
        self._run("unload", path=str(path))
        path.unlink()

    def convert(self, content: bytes, source: str, target: str) -> bytes:
        """The workbook as LibreOffice saves it. The formats are "xlsx", "ods" and "xls"."""
        original, converted = self._scratch_file(source), self._scratch_file(target)
        original.write_bytes(content)
        self._run("convert", path=str(original), target=str(converted))
        return converted.read_bytes()

    def close(self) -> None:
        self._office.close()

    def _scratch_file(self, suffix: str) -> Path:
        return self._office.folder / f"book{next(self._file_numbers)}.{suffix}"

    def _run(self, job: str, **arguments: Any) -> Any:
        return self._office.run(INSIDE_OFFICE / "documents.py", job, **arguments)


def _value(value: Any) -> Value:
    plain: Value = CellError(value[0]) if isinstance(value, list) else value
    return plain
