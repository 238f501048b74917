"""Among many wrong cells, find the one that the others follow from."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping

from xlguess.checking.report import Difference
from xlguess.xlsx.cells import Area, Cell

_TEXT = re.compile(r'"[^"]*"')
_OPERAND = re.compile(r"(?:'(?:[^']|'')+'!)?[\w.$:!]+(?![\w(])")


def cause_first(differences: list[Difference], names: Mapping[str, Area]) -> list[Difference]:
    """In reading order, but led by the first wrong cell whose formula uses no other wrong cell."""
    ordered = sorted(differences, key=lambda difference: difference.cell)
    wrong: dict[tuple[str, int], list[int]] = {}
    for difference in ordered:
        wrong.setdefault(difference.cell[:2], []).append(difference.cell.column)

    def holds_another(area: Area, cell: Cell) -> bool:
        return any(
            area.left <= column <= area.right and (area.sheet, row, column) != cell
            for row in range(area.top, min(area.bottom, ordered[-1].cell.row) + 1)
            for column in wrong.get((area.sheet, row), ())
        )

    for index, difference in enumerate(ordered):
        if not any(holds_another(area, difference.cell) for area in _precedents(difference, names)):
            return [difference, *ordered[:index], *ordered[index + 1 :]]
    return ordered


def _precedents(difference: Difference, names: Mapping[str, Area]) -> Iterator[Area]:
    for operand in _OPERAND.findall(_TEXT.sub("", difference.formula or "")):
        if area := names.get(operand.lower()) or Area.parse(operand, difference.cell.sheet):
            yield area
