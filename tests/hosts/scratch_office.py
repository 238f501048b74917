"""A LibreOffice that has the add-in, installed the way a user does it, in a home of its own."""

import os
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path
from unittest import mock

from xlguess.addins import libreoffice

NOBODY = 65534
IS_ROOT = hasattr(os, "geteuid") and os.geteuid() == 0


@contextmanager
def scratch_home():
    """Make an empty folder the home. Under root it belongs to an ordinary user, as whom unopkg then runs."""
    if sys.platform != "linux":
        raise RuntimeError("Only on Linux does LibreOffice find its profile through HOME.")
    # Not pytest's tmp_path, which only its owner may enter.
    with tempfile.TemporaryDirectory(prefix="xlguess é ") as home:
        if IS_ROOT:
            os.chown(home, NOBODY, NOBODY)
        with mock.patch.dict(os.environ, HOME=home, XDG_CONFIG_HOME=f"{home}/.config"):
            yield Path(home)


@contextmanager
def profile_with_addin():
    with tempfile.TemporaryDirectory(prefix="xlguess-") as profile:
        with scratch_home():
            libreoffice.install()
            libreoffice.copy_extensions(Path(profile))
        yield Path(profile)
