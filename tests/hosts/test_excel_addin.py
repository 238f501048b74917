"""The Excel add-in. oletools reads its VBA back, pyOpenVBA's interpreter runs it, xlwings dispatches."""

import re
import sys
from importlib.metadata import version
from pathlib import Path
from types import SimpleNamespace

import pytest
from oletools.olevba import VBA_Parser
from pyopenvba import interpreter as basic

from tests.hosts.cases import CASES, IDS, as_rows, is_error
from tests.hosts.fake_windows import MISSING
from xlguess.addins import excel
from xlguess.functions import FUNCTIONS
from xlguess.xlsx.package import Package

PYTHON = "C:\\Users\\Zoë O'Neil & Co\\100% 数据 🎲\\.venv\\Scripts\\python.exe"
DLL = f"xlwings64-{version('xlwings')}.dll"
XL_ERRORS = {2007: "#DIV/0!", 2015: "#VALUE!", 2036: "#NUM!", 2042: "#N/A"}
AS_OPENED = {"IsAddin": True, "Saved": True, "ScreenUpdating": True}

# In place of the two calls into DLLs, which the interpreter cannot make.
DLL_STAND_INS = """
Function LoadLibrary(ByVal Path As String) As Long
    LoadLibrary = Windows.Load(Path)
End Function
Function XLPyDLLActivateAuto(ByRef Result As Variant, ByVal Config As String, ByVal Mode As Long) As Long
    Set Result = Windows.Launch(Config, Mode)
End Function
"""


def modules_of(content):
    return {name: code for _, _, name, code in VBA_Parser("book.xlam", data=content).extract_macros()}


def built_for(python, suffix=".xlam"):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "executable", python)
        return excel.build(suffix)


def to_basic(value):
    if isinstance(value, list):
        cells = [to_basic(row[column]) for column in range(len(value[0])) for row in value]
        return basic.VBAArray([(1, len(value)), (1, len(value[0]))], items=cells)
    if value is None or value == "":
        return basic.MISSING if value is None else basic.EMPTY
    return float(value) if type(value) is int else value


def from_basic(value):
    """What pywin32 makes of a VBA value."""
    if isinstance(value, basic.VBAArray):
        indices = [range(low, high + 1) for low, high in value.bounds]
        if len(indices) == 1:
            return tuple(from_basic(value.get([index])) for index in indices[0])
        return tuple(tuple(from_basic(value.get([row, each])) for each in indices[1]) for row in indices[0])
    if isinstance(value, basic.VBAErrorValue):
        return value.number - 2146828288
    assert not isinstance(value, basic.VBAObject), "only values should cross to Python"
    return MISSING if value is basic.MISSING else None if value is basic.EMPTY else value


class Cells(basic.VBAObject):
    def __init__(self, value):
        self.value = value

    @basic.member(default=True)
    def Value(self):
        return self.value


class Host(basic.HostBridge, basic.VBAObject):
    """All that the VBA reaches outside itself: Windows, Application, ThisWorkbook and the COM server."""

    def __init__(self, xlwings, content):
        self.server = xlwings.com_server.XLPython()
        self.dll_is_there, self.settings = True, dict(AS_OPENED)
        self.loaded, self.commands, self.described = [], [], {}
        self.basic = basic.Interpreter(self)
        modules = modules_of(content)
        self.basic.add_module(re.sub(r".* Declare .*", "", modules["XlguessFunctions.bas"]), name="Functions")
        self.basic.add_module(re.sub(r"Attribute .*", "", modules["ThisWorkbook.cls"]), name="Events")
        self.basic.add_module(DLL_STAND_INS, name="Dlls")

    def cell(self, name, *arguments):
        result = self.basic.run(name, arguments)
        if isinstance(result, basic.VBAErrorValue):
            return SimpleNamespace(error=XL_ERRORS[result.number])
        return as_rows(from_basic(result))

    def global_object(self, name):
        return self if name in ("windows", "application", "thisworkbook") else super().global_object(name)

    @basic.method
    def Load(self, path):
        self.loaded.append(path.encode("utf-16", "surrogatepass").decode("utf-16"))
        return basic.VBAInt(self.dll_is_there and "..\\" in path, "Long")

    @basic.method
    def Launch(self, command, mode):
        assert mode == 1
        self.commands.append(command.encode("utf-16", "surrogatepass").decode("utf-16"))
        return self

    @basic.method
    def CallUDF(self, module, name, arguments):
        result = self.server.CallUDF(module, name, from_basic(arguments))
        return to_basic(as_rows(result)) if isinstance(result, list) else result

    @basic.method
    def MacroOptions(self, Macro, Description, Category, ArgumentDescriptions):
        assert not self.settings["IsAddin"], "Excel refuses this for a hidden workbook"
        self.settings["Saved"] = False
        self.described[Macro] = (Description, Category, list(from_basic(ArgumentDescriptions)))

    @basic.member
    def Name(self):
        return "Zoë's.xlam"

    def vba_get(self, name, args=(), named=None):
        return self.settings[name] if name in self.settings else super().vba_get(name, args, named)

    def vba_set(self, name, value, *_, **__):
        self.settings[name] = value


@pytest.fixture(scope="module")
def addin():
    return built_for(PYTHON)


@pytest.fixture(scope="module")
def shared_host(xlwings, addin):
    return Host(xlwings, addin)


@pytest.fixture
def host(xlwings, addin):
    return Host(xlwings, addin)


@pytest.mark.parametrize(("name", "arguments", "expected"), CASES, ids=IDS)
def test_wrappers(shared_host, name, arguments, expected):
    constants = [to_basic(each) for each in arguments]
    ranges = [each if each is basic.MISSING else Cells(each) for each in constants]
    for given in (constants, ranges):
        result = shared_host.cell(name, *given)
        if is_error(expected):
            assert result.error == expected[0][0]
        else:
            assert [["" if cell is None else cell for cell in row] for row in result] == expected


def test_an_error_argument_comes_back_as_that_error(host):
    assert host.cell("GUESS_COST", 10.0, Cells(basic.VBAErrorValue(2007))).error == "#DIV/0!"


def test_it_starts_the_python_that_built_it(host, xlwings, monkeypatch):
    assert host.cell("XLGUESS_STATUS") == [["Ready: GUESS_COST(10) is 16"]]
    folder = PYTHON.removesuffix("python.exe")
    assert host.loaded == [f"{folder}{DLL}", f"{folder}..\\{DLL}"]
    python, code = re.fullmatch(r'"([^"]*)" -B -c "([^"]*)"', host.commands[0]).groups()
    assert python == PYTHON

    served = []
    monkeypatch.setattr(xlwings, "serve", served.append)
    monkeypatch.setattr(sys, "path", ["", "library"])
    exec(code, {})
    assert (served, sys.path) == (["$(CLSID)"], ["library"])


@pytest.mark.parametrize(
    "python", ['C:\\a": Kill "x\nEnd\\python.exe', "C:\\" + "é long" * 400 + "\\python.exe"]
)
def test_any_path_stays_text(xlwings, python):
    content = built_for(python)
    host = Host(xlwings, content)
    assert host.cell("GUESS_COST", 10.0) == [[16]]
    assert host.commands[0].startswith(f'"{python}" -B')
    source = modules_of(content)["XlguessFunctions.bas"]
    assert source.isascii()
    assert max(map(len, source.split("\r\n"))) <= 1023


def test_without_python_cells_give_an_error_and_the_status_says_why(host):
    host.dll_is_there = False
    assert host.cell("GUESS_COST", 10.0).error == "#N/A"
    assert host.cell("XLGUESS_STATUS")[0][0].startswith(f"{DLL} is not beside C:\\Users\\Zoë")


def test_opening_it_describes_every_function(host):
    host.basic.run("Workbook_Open")
    assert host.described == {
        f"'Zoë''s.xlam'!{name}": (function.help, "xlguess", [each.help for each in function.arguments])
        for name, function in FUNCTIONS.items()
    }
    assert host.settings == AS_OPENED


def test_it_calls_the_dll_as_the_installed_xlwings_does(xlwings, addin):
    def declarations(source):
        found = re.findall(r"Declare PtrSafe Function (XLPyDLLActivateAuto .*\S)", source)
        return {re.sub(r"optional | = [^,)]*", "", each.lower()) for each in found}

    theirs = Path(xlwings.__file__).with_name("xlwings.bas").read_text(encoding="latin-1")
    assert "XLPyDLLActivateAuto(XLPy, XLPyCommand, 1)" in theirs
    assert "xlwings.serve('$(CLSID)')" in theirs
    assert len(declarations(theirs)) == 2
    assert declarations(modules_of(addin)["XlguessFunctions.bas"]) == declarations(theirs)


@pytest.mark.parametrize(("suffix", "kind"), [(".xlam", b"addin"), (".xlsm", b"sheet")])
def test_both_kinds_of_file_hold_the_same_vba(addin, suffix, kind):
    content = built_for(PYTHON, suffix)
    assert b"ms-excel.%s.macroEnabled" % kind in Package(content, "book").read("[Content_Types].xml")
    modules = modules_of(content)
    assert set(modules) == {"ThisWorkbook.cls", "Sheet1.cls", "XlguessFunctions.bas"}
    assert modules["XlguessFunctions.bas"] == modules_of(addin)["XlguessFunctions.bas"]
    assert not any(re.search(r"(?<!\r)\n", code) for code in modules.values())


def test_install_again_and_uninstall(cli, windows):
    path = windows / "xlguess.xlam"
    assert cli("addin", "install", "excel")[0] == 0
    path.write_bytes(built_for("C:\\old\\python.exe"))
    assert cli("addin", "install", "excel")[0] == 0
    assert path.read_bytes() == excel.build()
    assert cli("addin", "uninstall", "excel")[:2] == (0, "Removed the add-in.\n")
    assert list(windows.iterdir()) == []
    assert cli("addin", "uninstall", "excel")[:2] == (0, "The add-in was not installed.\n")


@pytest.mark.parametrize("action", ["install", "uninstall"])
def test_somebody_elses_file_is_kept(cli, windows, action):
    windows.mkdir(parents=True)
    (windows / "xlguess.xlam").write_text("mine")
    status, _, error = cli("addin", action, "excel")
    assert status == 2 and "--force" in error
    assert (windows / "xlguess.xlam").read_text() == "mine"
    assert cli("addin", action, "excel", "--force")[0] == 0


@pytest.mark.parametrize(
    ("python", "code_page", "cause"),
    [
        ("C:/Users/a/AppData/Local/Microsoft/WindowsApps/python.exe", "cp1252", "Microsoft Store"),
        ("C:/数据/python.exe", "cp1252", "some characters"),
        ("C:/$(x)/python.exe", "cp1252", "some characters"),
        ("C:/数据/python.exe", "cp936", f"{DLL} is not beside"),
    ],
)
def test_a_python_that_excel_cannot_use_is_refused(cli, windows, monkeypatch, python, code_page, cause):
    monkeypatch.setattr(sys, "executable", python)
    monkeypatch.setattr("locale.getencoding", lambda: code_page, raising=False)
    monkeypatch.setattr("locale.getpreferredencoding", lambda _: code_page)
    status, _, error = cli("addin", "install", "excel")
    assert status == 2 and cause in error
    assert not windows.exists()


def test_off_windows_install_names_the_routes_that_work(cli, monkeypatch):
    monkeypatch.setattr("platform.system", lambda: "Darwin")
    status, _, error = cli("addin", "install", "excel")
    assert status == 2 and "only on Windows" in error and "build lite" in error
