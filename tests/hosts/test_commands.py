"""`xlguess addin build`, and every command that the page on installing shows."""

import re
import shlex
import sys
from pathlib import Path

import pytest

from tests.hosts import fake_windows
from xlguess.addins.routes import ROUTES

PAGE = Path(__file__).parents[2] / "docs/install.md"


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("route", ROUTES)
def test_building_again_is_fine_and_an_edit_is_kept(cli, route):
    path = Path(ROUTES[route].default_name)
    assert cli("addin", "build", route)[0] == 0
    built = path.read_bytes()
    assert cli("addin", "build", route)[0] == 0
    path.write_bytes(built + b"mine")
    status, _, error = cli("addin", "build", route)
    assert status == 2 and "--force" in error and path.read_bytes().endswith(b"mine")
    assert cli("addin", "build", route, "--force")[0] == 0
    assert path.read_bytes() == built
    assert list(Path().iterdir()) == [path]


@pytest.mark.parametrize(
    ("command", "complaint"),
    [
        ("build libreofice", "Did you mean libreoffice?"),
        ("instal excel", "Did you mean install?"),
        ("build", "required: route"),
        ("build excel -o book.xlsx", "must end in .xlam or .xlsm"),
        ("build lite -o nowhere/main.py", "does not exist"),
        ("build lite -o .", "it is a folder"),
        ("install lite", "xlguess addin build lite"),
        ("install libreoffice -o x.oxt", "takes --output"),
        ("build libreoffice --shared", "take --shared"),
    ],
)
def test_a_mistake_is_named(cli, command, complaint):
    status, output, error = cli("addin", *command.split())
    assert (status, output) == (2, "") and complaint in error
    assert list(Path().iterdir()) == []


@pytest.mark.skipif(sys.platform in ("win32", "darwin"), reason="there may be an Excel here")
def test_checking_in_an_excel_that_is_not_there(cli):
    cli("build", "clock")
    status, _, error = cli("check", "xlguess.xlsx", "--engine", "excel")
    assert status == 2 and "Microsoft Excel was not found" in error


def test_every_command_on_the_page(cli, home, tmp_path, monkeypatch):
    """In the page's order. Those for Excel run on a pretended Windows."""
    monkeypatch.setenv("UNO_SHARED_PACKAGES_CACHE", (home / "shared").as_uri())  # in place of the system's
    commands = re.findall(r"(?:^    |`)xlguess ([^`#\n]+)", PAGE.read_text(encoding="utf-8"), re.M)
    assert len(commands) > 10
    for number, command in enumerate(dict.fromkeys(map(str.strip, commands))):
        if "excel" not in command:
            assert cli(*shlex.split(command))[0] == 0, command
            continue
        with monkeypatch.context() as patch, fake_windows.windows_xlwings() as xlwings:
            fake_windows.pretend_user(patch, tmp_path / str(number))
            patch.setattr(xlwings._xlwindows, "DispatchEx", lambda name: fake_windows.Application())
            assert cli(*shlex.split(command))[0] == 0, command
