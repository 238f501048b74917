"""The Excel engine, through xlwings' real Windows code, against a pretended Excel."""

import sys
from datetime import datetime
from io import BytesIO
from unittest import mock

import openpyxl
import pytest

from tests.hosts import fake_windows
from xlguess.addins import excel
from xlguess.engines import open_engine
from xlguess.errors import EngineError
from xlguess.xlsx.cells import Area, Cell, CellError

INPUT = Cell("It's", 1, 1)
RESULTS = Area("It's", 1, 2, 2, 3)


@pytest.fixture(autouse=True)
def not_a_mac(monkeypatch):
    if sys.platform == "darwin":
        monkeypatch.setattr(sys, "platform", "linux")


@pytest.fixture
def book():
    workbook = openpyxl.Workbook()
    workbook.active.title = INPUT.sheet
    workbook.active.append([4, "=IF(ISNUMBER(A1),1/A1,0)", '=A1&""'])
    workbook.active.append([None, "=ISBLANK(A1)"])
    content = BytesIO()
    workbook.save(content)
    return content.getvalue()


def test_a_sweep_types_calculates_and_reads(excels, book):
    with open_engine("excel") as engine:
        assert engine.name == "Microsoft Excel 16.0"
        swept = engine.sweep(book, [RESULTS], [{}, {INPUT: 0.0}, {INPUT: "=1+1"}, {INPUT: None}])
        assert [list(values.values()) for values in swept] == [
            [0.25, "4", False, None],
            [CellError("#DIV/0!"), "0", False, None],
            [0, "=1+1", False, None],
            [0, "", True, None],
        ]
        assert engine.calculate(book, [INPUT.area]) == {INPUT: 4}


def test_it_works_on_a_copy_in_a_hidden_excel_and_leaves_nothing(xlwings, excels, book, monkeypatch):
    kill_other_excels, unregister = mock.Mock(), mock.Mock()
    monkeypatch.setattr(xlwings._xlwindows.Apps, "cleanup", kill_other_excels)
    monkeypatch.setattr("atexit.unregister", unregister)
    with open_engine("excel") as engine:
        engine.calculate(book, [RESULTS])
        engine.calculate(excel.build(".xlsm"), [Area("Sheet1", 1, 1, 1, 1)])
    (application,) = excels
    assert not (application.Visible or application.DisplayAlerts or application.EnableEvents)
    assert not application.running
    assert [each.path.suffix for each in application.Workbooks.opened] == [".xlsx", ".xlsm"]
    for opened in application.Workbooks.opened:
        assert opened.closed and not opened.runs_macros and not opened.updates_links
        assert not opened.path.parent.exists()
    kill_other_excels.assert_not_called()
    unregister.assert_called_once_with(xlwings._xlwindows.cleanup)


def test_a_failure_is_one_message_and_excel_still_quits(excels, book, monkeypatch):
    monkeypatch.setattr(
        fake_windows.Workbooks, "Open", mock.Mock(side_effect=fake_windows.ComError("corrupt"))
    )
    with (
        pytest.raises(EngineError, match="could not open this workbook: corrupt"),
        open_engine("excel") as engine,
    ):
        engine.calculate(book, [RESULTS])
    assert not excels[0].running


def test_windows_without_excel(xlwings, monkeypatch):
    monkeypatch.setattr(
        xlwings._xlwindows, "DispatchEx", mock.Mock(side_effect=OSError("Invalid class string"))
    )
    with pytest.raises(EngineError, match="Excel was not found"):
        open_engine("excel")


@pytest.fixture
def mac_app(xlwings, monkeypatch):
    """An Excel that knows only the terms in xlwings' copy of its AppleScript dictionary."""
    from xlwings import mac_dict

    app = mock.MagicMock(pid=2)
    app.api = mock.Mock(spec=[entry[0] for entry in (*mac_dict.properties, *mac_dict.commands)])
    monkeypatch.setattr(xlwings, "App", lambda visible: app)
    monkeypatch.setattr(xlwings, "apps", {1: "the user's Excel"})
    monkeypatch.setitem(sys.modules, "appscript", mock.Mock(k=mock.Mock(spec=list(dict(mac_dict.enums)))))
    monkeypatch.setattr(sys, "platform", "darwin")
    return app


def test_on_macos(mac_app, book):
    cells = mac_app.books.open().sheets[INPUT.sheet].range()
    cells.options().value = [[3, "#N/A"], [datetime(2021, 1, 1, 12), "text"]]
    with open_engine("excel") as engine:
        assert list(engine.calculate(book, [RESULTS]).values()) == [3, CellError("#N/A"), 44197.5, "text"]
    macros_off = sys.modules["appscript"].k.msoAutomationSecurityForceDisable
    mac_app.api.automation_security.set.assert_called_once_with(macros_off)
    mac_app.api.calculate_full.assert_called_once_with()
    mac_app.quit.assert_called_once_with()


def test_on_macos_the_users_own_excel_is_never_used(mac_app):
    mac_app.pid = 1
    with pytest.raises(EngineError, match="beside yours"):
        open_engine("excel")
    mac_app.quit.assert_not_called()
