"""The UDF module under xlwings' real Windows code: Import Functions, and the COM server's dispatch."""

import re
from datetime import datetime
from decimal import Decimal
from pathlib import Path
from unittest import mock

import pytest

from tests.hosts.cases import CASES, IDS, as_rows, is_error
from tests.hosts.fake_windows import ERRORS, as_variant, range_holding
from xlguess.functions import FUNCTIONS

MODULE = "xlguess.hosts.udfs"


@pytest.fixture
def call(xlwings):
    return lambda name, *arguments: xlwings.com_server.XLPython().CallUDF(MODULE, name, arguments)


@pytest.mark.parametrize("as_range", [False, True], ids=["constants", "ranges"])
@pytest.mark.parametrize(("name", "arguments", "expected"), CASES, ids=IDS)
def test_dispatch(call, name, arguments, expected, as_range):
    variants = [as_variant(each) for each in arguments]
    if as_range:
        cells = [
            [[""]] if each is None else each if isinstance(each, list) else [[each]] for each in arguments
        ]
        variants = [range_holding(as_variant(rows)) for rows in cells]
    result = call(name, *variants)
    if is_error(expected):
        assert result.startswith(f"{expected[0][0]} ")
    else:
        assert as_rows(result) == expected
        assert {type(cell) for row in as_rows(result) for cell in row} <= {float, str}


def test_a_refusal_says_why(call):
    assert re.fullmatch(r"#VALUE! n must be a whole number .*, not 10\.5\.", call("GUESS_COST", 10.5))


@pytest.mark.parametrize("value", [True, None, datetime(1900, 1, 10)])
def test_a_boolean_a_blank_and_a_date_are_refused(call, value):
    assert call("GUESS_COST", range_holding(((value,),))).startswith("#VALUE! ")


def test_money_is_a_number(call):
    assert call("GUESS_COST", range_holding(((Decimal("10.0000"),),))) == 16


@pytest.mark.parametrize(
    ("error", "shown"), [("#DIV/0!", "#DIV/0!"), ("#N/A", "#N/A"), ("#SPILL!", "#VALUE!")]
)
def test_an_error_is_never_taken_for_a_blank_or_a_number(call, error, shown):
    assert call("GUESS_BISECT", 407.0, ERRORS[error]).startswith(f"{shown} ")
    assert call("GUESS_COST_CUSTOM", range_holding(((1.0, 2.0, ERRORS[error]),))).startswith(f"{shown} ")


def test_import_functions_gets_every_function_with_its_help(xlwings):
    imported = []
    book = mock.MagicMock(Name="Book1.xlsm")
    book.Application.Version = "16.0"
    book.VBProject.VBComponents.Import = lambda path: imported.append(Path(path).read_text())

    xlwings.import_udfs(MODULE, book)

    assert sorted(re.findall(r"^Function (\w+)", imported[0], re.M)) == sorted(FUNCTIONS)
    assert "Function GUESS_COST(n, Optional low)\n" in imported[0]
    assert f'XLPy.CallUDF("{MODULE}", "GUESS_COST", Array(n, low)' in imported[0]
    described = {
        each.args[0].partition("!")[2]: each.kwargs for each in book.Application.MacroOptions.mock_calls
    }
    for name, function in FUNCTIONS.items():
        assert described[name]["Description"] == function.help
        assert described[name]["Category"] == "xlguess"
        assert described[name]["ArgumentDescriptions"] == [each.help for each in function.arguments]
