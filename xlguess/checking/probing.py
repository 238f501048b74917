"""Have an engine work out a user's formula afresh, apart from the sheet that is being checked."""

from __future__ import annotations

from xlguess.engines import Engine
from xlguess.sheets.layout import FIRST_ROW, Formula, Page
from xlguess.sheets.model import Probe, Values
from xlguess.xlsx.cells import Area, Cell, Value


def probe(request: Probe, shown: Values, engine: Engine) -> dict[str, list[tuple[Value, Value]]]:
    """For each name in `request.points`: the x in each of its cells, with the formula's value there."""
    from xlguess.workbook.writer import Tab, write

    page = Page("probe", "", "")
    page.print_areas.append(Area(page.tab, 1, 1, 1, 1))
    # Typed in, not written: openpyxl would drop a number's last digit.
    typed: dict[Cell, Value] = {}
    for row, name in enumerate(request.parameters, start=FIRST_ROW):
        page.names[name] = page.put(row, 1, 0, "cell")
        typed[page.names[name].first] = _number(shown[name])
    points = {
        name: shown[name] if isinstance(shown[name], list) else [shown[name]] for name in request.points
    }
    cells: dict[Value, Cell] = {}
    for row, x in enumerate({_number(x) for xs in points.values() for x in xs} | {0.0}, start=FIRST_ROW):
        place = page.put(row, 2, 0, "cell").first
        typed[place] = x
        cells[x] = page.put(row, 3, Formula(request.formula.format(x=place.address)), "cell").first
    area = Area(page.tab, FIRST_ROW, 3, FIRST_ROW + len(cells) - 1, 3)
    (values,) = engine.sweep(write([Tab(page)], ""), [area], [typed])
    return {name: [(x, values[cells[_number(x)]]) for x in xs] for name, xs in points.items()}


def _number(value: Value) -> float:
    return value if isinstance(value, float) else 0.0
