import sys

import pytest

from tests.conftest import need_libreoffice
from tests.hosts import fake_windows, scratch_office
from xlguess.engines.libreoffice import LibreOffice
from xlguess.engines.office import Office


def need_scratch_home():
    need_libreoffice()
    if sys.platform != "linux":
        pytest.skip("a test can keep unopkg away from the real profile only on Linux")


@pytest.fixture
def home():
    need_scratch_home()
    with scratch_office.scratch_home() as folder:
        yield folder


@pytest.fixture(scope="package")
def calc():
    """The LibreOffice engine, with the add-in."""
    need_scratch_home()
    with scratch_office.profile_with_addin() as profile, LibreOffice(profile) as engine:
        yield engine


@pytest.fixture(scope="package")
def office():
    """A second LibreOffice with the add-in, for jobs. What `calc` saved, this one opens after a restart."""
    need_scratch_home()
    with scratch_office.profile_with_addin() as profile, Office(profile) as started:
        yield started


@pytest.fixture(scope="module")
def xlwings():
    """xlwings as it is on Windows."""
    with fake_windows.windows_xlwings() as module:
        yield module


@pytest.fixture
def excels(xlwings, monkeypatch):
    """Each pretended Excel that xlwings has started."""
    started = []

    def start(name):
        assert name == "Excel.Application"
        started.append(fake_windows.Application())
        return started[-1]

    monkeypatch.setattr(xlwings._xlwindows, "DispatchEx", start)
    return started


@pytest.fixture
def windows(monkeypatch, tmp_path):
    """A Windows user's folders, with xlwings' DLL in a virtual environment. Gives Excel's start-up folder."""
    return fake_windows.pretend_user(monkeypatch, tmp_path)
