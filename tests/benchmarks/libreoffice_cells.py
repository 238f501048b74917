"""The time of 10,000 different GUESS_COST cells in LibreOffice: python -m tests.benchmarks.libreoffice_cells

Each figure is the best of three, each time in a fresh LibreOffice with the add-in and on numbers that it has
not seen, so no cache helps. Every cell is compared with Python.
"""

import time
from io import BytesIO

import openpyxl

from tests.hosts.scratch_office import profile_with_addin
from xlguess import guess_cost
from xlguess.engines.libreoffice import LibreOffice
from xlguess.xlsx.cells import Area, Cell

CELLS, REPEATS = 10_000, 3
FIRST = Cell("Sheet", 1, 1)
RESULTS = Area("Sheet", 1, 2, CELLS, 2)


def workbook(formula):
    """Row r works on A1 + r, so typing into A1 makes every cell calculate once."""
    book = openpyxl.Workbook()
    book.active["A1"] = "none yet"  # text, so loading the file solves nothing
    for row in range(1, CELLS + 1):
        book.active.cell(row, 2, "=" + formula.format(n=f"$A$1+{row}"))
    content = BytesIO()
    book.save(content)
    return content.getvalue()


def in_libreoffice(profile, formula, start):
    """Seconds to open the file, seconds to calculate and read every cell, and the cells' values."""
    book = workbook(formula)
    with LibreOffice(profile) as engine:
        engine.calculate(book, [FIRST.area])  # start Calc and its Python
        began = time.perf_counter()
        engine.calculate(book, [FIRST.area])
        opening = time.perf_counter() - began
        began = time.perf_counter()
        (values,) = engine.sweep(book, [RESULTS], [{FIRST: float(start)}])
        return opening, time.perf_counter() - began, list(values.values())


def main():
    works = [
        ("a built-in function, ABS(n)", "ABS({n})", 0, abs),
        (
            "the add-in with nothing to solve, GUESS_COST(n,n)",
            "GUESS_COST({n},{n})",
            0,
            lambda n: guess_cost(n, n),
        ),
        ("GUESS_COST(n), n from 1", "GUESS_COST({n})", 0, guess_cost),
        ("GUESS_COST(n), n from 10^6", "GUESS_COST({n})", 10**6, guess_cost),
    ]
    with profile_with_addin() as profile:
        with LibreOffice(profile) as engine:
            print(f"{CELLS:,} cells in {engine.name}, in seconds")
        print(f"{'':52}{'open':>8}{'open and calculate':>20}{'Python alone':>14}")
        for label, formula, start, in_python in works:
            began = time.perf_counter()
            expected = [in_python(start + row) for row in range(1, CELLS + 1)]
            alone = time.perf_counter() - began
            openings, totals, results = zip(
                *(in_libreoffice(profile, formula, start) for _ in range(REPEATS)), strict=True
            )
            if any(values != expected for values in results):
                raise SystemExit(f"{label}: LibreOffice and Python differ")
            print(f"{label:52}{min(openings):8.2f}{min(totals):20.2f}{alone:14.2f}", flush=True)


if __name__ == "__main__":
    main()
