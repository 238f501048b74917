"""The doctor on a pretended Excel. test_libreoffice.py has it on a real LibreOffice."""

import sys

import pytest

from tests.hosts.fake_windows import Application
from xlguess.addins import doctor, excel

STATUS = "=XLGUESS_STATUS()"


@pytest.fixture(autouse=True)
def no_libreoffice(monkeypatch):
    monkeypatch.setenv("XLGUESS_SOFFICE", "no such program")
    if sys.platform == "darwin":
        monkeypatch.setattr(sys, "platform", "linux")


def findings():
    return {finding.route: finding for finding in doctor.examine()}


def test_a_working_excel(cli, windows, excels, monkeypatch):
    monkeypatch.setattr(Application, "answers", {doctor.FORMULA: 16.0})
    path = excel.install()
    status, report, _ = cli("doctor")
    assert status == 0
    assert "Excel add-in: works\n  =GUESS_COST(10) gives 16 in Microsoft Excel 16.0." in report
    assert "Excel LAMBDA: works" in report and "LibreOffice: not here" in report
    addin, book = excels[0].Workbooks.opened
    assert (addin.path, addin.runs_macros, book.runs_macros) == (path.resolve(), True, False)
    assert not any(each.running for each in excels)


def test_an_excel_with_no_add_in_and_no_lambda(windows, excels):
    found = findings()
    assert found["Excel add-in"].state == "not installed"
    assert "xlguess addin install excel" in found["Excel add-in"].fix
    assert found["Excel LAMBDA"].state == "not here"
    assert "needs Excel 365 or 2024" in found["Excel LAMBDA"].detail


@pytest.mark.parametrize(
    ("answers", "words"),
    [({}, "Trust Center"), ({STATUS: "Could not activate Python COM server"}, "Could not activate")],
)
def test_an_add_in_that_does_not_answer(cli, windows, excels, monkeypatch, answers, words):
    monkeypatch.setattr(Application, "answers", answers)
    excel.install()
    status, report, _ = cli("doctor")
    assert status == 1 and "Excel add-in: broken" in report and words in report


def test_an_add_in_from_before_an_upgrade(windows, excels, monkeypatch):
    windows.mkdir(parents=True)
    with monkeypatch.context() as older:
        older.setattr(excel, "version", lambda package: "0.30.0")
        (windows / "xlguess.xlam").write_bytes(excel.build())
    found = findings()["Excel add-in"]
    assert found.state == "broken" and "another xlguess, xlwings or Python" in found.detail


def test_python_from_the_store(windows, excels, monkeypatch):
    excel.install()
    monkeypatch.setattr(sys, "base_prefix", "C:/Program Files/WindowsApps/PythonSoftwareFoundation")
    found = findings()["Excel add-in"]
    assert found.state == "broken" and "python.org" in found.fix


@pytest.mark.skipif(sys.platform == "win32", reason="needs a shell script")
def test_a_libreoffice_without_python(tmp_path, excels, monkeypatch):
    (tmp_path / "soffice").write_text("#!/bin/sh\n")
    (tmp_path / "soffice").chmod(0o755)
    monkeypatch.setenv("XLGUESS_SOFFICE", str(tmp_path / "soffice"))
    monkeypatch.setattr(doctor.libreoffice, "user_profile", lambda: tmp_path)
    found = findings()["LibreOffice"]
    assert found.state == "broken" and "python3-uno" in found.fix
