"""The lists of functions whose results the embedded engine is believed on."""

from itertools import product

import openpyxl
import pytest

import xlguess
from tests.checking.styles import as_bytes
from xlguess.checking.own_verdict import OUR_FUNCTIONS
from xlguess.checking.reading.formulas import PLAIN_FUNCTIONS, embedded_doubt, functions
from xlguess.sheets import KINDS
from xlguess.xlsx.cells import Area, CellError
from xlguess.xlsx.package import Package

AWKWARD = [None, '=""', "Stop", 0, 7, -2.5, 437.5, "=1/0"]
ONE_ARGUMENT = "ABS INT ISBLANK ISERROR ISLOGICAL ISNUMBER ISTEXT LOWER SIGN TRIM TRUNC UPPER COUNT"
FORMULAS = [
    *(f"{name}(A#)" for name in ONE_ARGUMENT.split()),
    *(f"{name}(A#,B#)" for name in ("AVERAGE", "MAX", "MIN", "MOD", "SUM")),
    *(f"{name}(A#:B#)" for name in ("AVERAGE", "MAX", "MIN", "COUNT", "SUM", "ROWS")),
    *(f"{name}(A#,1)" for name in ("CEILING", "FLOOR", "QUOTIENT", "ROUND", "ROUNDDOWN", "ROUNDUP")),
    *(f"A#{operator}B#" for operator in ("+", "/", "&", "=", "<", ">=")),
    'IF(AND(A#>0,NOT(B#="")),TRUE(),OR(FALSE(),A#=B#))',
    'IFERROR(IF(A#,NA(),NOW()>0),"none")',
    'CHOOSE(SIGN(A#-B#)+2,"low","stop","high")',
    'COUNTIF(A#:B#,"Stop")&COUNTIF(A#:B#,"")&COUNTIF(A#:B#,B#)',
    'INDEX(A#:B#,1,2)&""',
]


def test_the_embedded_engine_agrees_with_libreoffice_on_every_plain_function(embedded, libreoffice):
    assert {name for formula in FORMULAS for name in functions(formula)} == PLAIN_FUNCTIONS
    book = openpyxl.Workbook()
    for row, pair in enumerate(product(AWKWARD, repeat=2), start=1):
        book.active.append([*pair, *("=" + formula.replace("#", str(row)) for formula in FORMULAS)])
    area = Area("Sheet", 1, 3, len(AWKWARD) ** 2, len(FORMULAS) + 2)

    def results(engine):
        values = engine.calculate(as_bytes(book), [area])
        return {cell: "error" if isinstance(value, CellError) else value for cell, value in values.items()}

    assert results(embedded) == pytest.approx(results(libreoffice))


@pytest.mark.parametrize(
    ("formula", "doubt"),
    [
        ('=IF(COUNTIF(C$2:C5,"Stop")>0,"",INT(AVERAGE(A6:B6)))', ""),
        ('=IF(A1="LOOKUP(",1,2)', ""),
        ("=LOOKUP(2,1/(B1:B5<>B5),A1:A5)", "LOOKUP"),
        ("=MAX((B1:B5=1)*A1:A5)", "arithmetic on a range"),
        ("=_xlfn.IFS(A1,1)", "IFS"),
        ("=Game[[#This Row],[Bid]]", "a table reference"),
    ],
)
def test_what_is_doubted(formula, doubt):
    assert embedded_doubt(formula) == doubt


def test_a_fault_in_any_formula_of_ours_is_believed(tmp_path):
    kinds = [kind for kind in KINDS if kind != "functions"]
    package = Package(xlguess.build(*kinds, output=tmp_path / "all.xlsx").path.read_bytes(), "all")
    formulas = {formula for sheet in package.sheets for formula in package.formulas(sheet).values()}
    assert {name for formula in formulas for name in functions(formula)} - OUR_FUNCTIONS == {
        "PMT"
    }  # typed in
