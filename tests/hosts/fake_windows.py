"""Stand-ins for Windows, pywin32 and Excel's COM objects, under which xlwings' real Windows code runs."""

import asyncio  # noqa: F401  (loaded before the platform is faked)
import atexit
import ctypes
import importlib
import sys
from concurrent.futures import ThreadPoolExecutor  # noqa: F401
from contextlib import contextmanager
from datetime import datetime
from importlib.metadata import version
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

from xlguess.engines.embedded import Embedded
from xlguess.xlsx.cells import Area, CellError
from xlguess.xlsx.package import Package

MISSING = -2147352572  # DISP_E_PARAMNOTFOUND: an optional argument left out
ERRORS = {"#DIV/0!": -2146826281, "#N/A": -2146826246, "#NAME?": -2146826259, "#SPILL!": -2146826243}
RANGE_ID = "{00020846-0000-0000-C000-000000000046}"
_PYWIN32 = """pythoncom pywintypes win32api win32con win32event win32gui win32process win32timezone win32com
    win32com.client win32com.server win32com.server.dispatcher win32com.server.policy win32com.server.util"""


class ComError(Exception):
    hresult = -2147352567


def _pywin32():
    modules = {name: mock.MagicMock(name=name) for name in _PYWIN32.split()}
    for name, module in modules.items():
        if "." in name:
            parent, _, child = name.rpartition(".")
            setattr(modules[parent], child, module)
    modules["pythoncom"].__file__ = "pythoncom.dll"
    modules["pywintypes"].configure_mock(com_error=ComError, TimeType=datetime, IID=str)
    modules["win32com.server.util"].unwrap.side_effect = ValueError("not one of our objects")
    client = modules["win32com.client"]
    client.Dispatch = lambda wrapped, **_: wrapped
    for name in ("CDispatch", "CoClassBaseClass", "DispatchBaseClass"):
        setattr(client, name, type(name, (), {}))
    return modules


def _forget_xlwings():
    for name in list(sys.modules):
        if name.partition(".")[0] == "xlwings" or name == "xlguess.hosts.udfs":
            del sys.modules[name]


@contextmanager
def windows_xlwings():
    """Import xlwings afresh as Windows does: with its COM engine, and decorators that do something."""
    importlib.import_module("xlwings")  # and with it, whatever it needs of this platform's library
    plain = {name: module for name, module in sys.modules.items() if name.partition(".")[0] == "xlwings"}
    replaced = {name: sys.modules[name] for name in _PYWIN32.split() if name in sys.modules}
    _forget_xlwings()
    sys.modules.update(_pywin32())
    libraries = dict.fromkeys(("oledll", "windll", "PyDLL"), mock.MagicMock())
    try:
        with (
            mock.patch.multiple(ctypes, create=True, **libraries),
            mock.patch.object(sys, "platform", "win32"),
            mock.patch.object(atexit, "register", lambda function: function),
        ):
            xlwings = importlib.import_module("xlwings")
        xlwings.com_server.loop.close()
        yield xlwings
    finally:
        _forget_xlwings()
        for name in _PYWIN32.split():
            del sys.modules[name]
        sys.modules.update(plain | replaced)


def pretend_user(monkeypatch, folder):
    (folder / "venv/Scripts").mkdir(parents=True)
    (folder / f"venv/xlwings64-{version('xlwings')}.dll").touch()
    monkeypatch.setattr("platform.system", lambda: "Windows")
    monkeypatch.setattr(sys, "executable", str(folder / "venv/Scripts/python.exe"))
    monkeypatch.setenv("APPDATA", str(folder / "Roaming"))
    return folder / "Roaming/Microsoft/Excel/XLSTART"


def as_variant(value):
    """An argument as pywin32 hands it over: every number a float, an empty cell None, rows as tuples."""
    if isinstance(value, list):
        return tuple(map(as_variant, value))
    return (
        MISSING if value is None else None if value == "" else float(value) if type(value) is int else value
    )


def range_holding(rows):
    """A Range argument."""
    type_info = SimpleNamespace(GetTypeAttr=lambda: SimpleNamespace(iid=RANGE_ID))
    return SimpleNamespace(
        _oleobj_=SimpleNamespace(GetTypeInfo=lambda: type_info),
        Value=rows[0][0] if len(rows) == len(rows[0]) == 1 else rows,
        Worksheet=SimpleNamespace(Parent=SimpleNamespace(Application=Application())),
        Count=len(rows) * len(rows[0]),
        Row=1,
        Column=1,
        Rows=SimpleNamespace(Count=len(rows)),
        Columns=SimpleNamespace(Count=len(rows[0])),
    )


class Application:
    """Excel's COM model as far as the engine uses it. The embedded engine does its sums."""

    Hwnd, Version = 1, "16.0"
    # Results by formula, for what the embedded engine does not know.
    answers = {}

    def __init__(self):
        self.Visible, self.DisplayAlerts, self.EnableEvents, self.AutomationSecurity = False, True, True, 1
        self.Workbooks = Workbooks(self)
        self.running = True

    def CalculateFull(self):
        for book in self.Workbooks.opened:
            book.calculated = dict(book.typed)

    def Quit(self):
        self.running = False


class Workbooks:
    Count = 1

    def __init__(self, application):
        self.Application, self.opened = application, []

    def __call__(self, name):
        raise ComError(name)

    def Add(self):
        pass

    def Open(self, path, update_links, *others):
        self.opened.append(Workbook(self.Application, Path(path), update_links))
        return self.opened[-1]


class Workbook:
    def __init__(self, application, path, update_links):
        self.Application, self.path, self.content = application, path, path.read_bytes()
        self.updates_links = update_links is None or bool(update_links)
        self.runs_macros = application.AutomationSecurity != 3
        self.typed, self.calculated, self.closed = {}, None, False
        self.Worksheets = self._worksheet

    def Close(self, SaveChanges):
        assert not SaveChanges
        self.closed = True

    def _worksheet(self, name):
        if name not in Package(self.content, "book").sheets:
            raise ComError(name)
        return SimpleNamespace(
            Name=name, Parent=self, Range=lambda address: Range(self, Area.parse(address, name))
        )


class Range:
    MergeCells = False

    def __init__(self, book, area):
        self._book, self._area = book, area
        self.Worksheet = book.Worksheets(area.sheet)
        self.Row, self.Column = area.top, area.left
        self.Rows = SimpleNamespace(Count=area.bottom - area.top + 1)
        self.Columns = SimpleNamespace(Count=area.right - area.left + 1)
        self.Count, self.MergeArea = len(area.cells), self

    def ClearContents(self):
        self._book.typed[self._area.first] = None

    def _type(self, value):
        assert not isinstance(value, str) or value.startswith("'"), "Excel would parse this text"
        self._book.typed[self._area.first] = value[1:] if isinstance(value, str) else value

    Value = property(fset=_type)

    @property
    def Value2(self):
        assert self._book.calculated is not None, "these would be the stored values"
        (values,) = Embedded().sweep(self._book.content, [self._area], [self._book.calculated])
        formulas = Package(self._book.content, "book").formulas(self._area.sheet)
        cells = [Application.answers.get(formulas.get(cell), value) for cell, value in values.items()]
        cells = [ERRORS[each.code] if isinstance(each, CellError) else each for each in cells]
        width = self.Columns.Count
        rows = tuple(tuple(cells[start : start + width]) for start in range(0, len(cells), width))
        return rows if len(cells) > 1 else cells[0]
