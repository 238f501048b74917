"""Put the extension into LibreOffice and take it out again, with LibreOffice's own unopkg."""

from __future__ import annotations

import os
import platform
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from xlguess.addins import oxt
from xlguess.engines.office import TIMEOUT_SECONDS, office_environment, require_soffice
from xlguess.errors import EngineError

_BY_HAND = "run `xlguess addin build libreoffice` and add xlguess.oxt in Tools > Extensions"


def user_profile() -> Path:
    """Where LibreOffice keeps this user's settings and extensions."""
    if platform.system() == "Windows":
        return Path(os.environ.get("APPDATA") or Path.home() / "AppData/Roaming", "LibreOffice/4")
    if platform.system() == "Darwin":
        return Path.home() / "Library/Application Support/LibreOffice/4"
    return Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config", "libreoffice/4")


def install(shared: bool = False) -> None:
    """Install for this user, or with `shared` for every user. An earlier version is replaced."""
    with tempfile.TemporaryDirectory(prefix="xlguess-") as folder:
        extension = Path(folder, "xlguess.oxt")
        extension.write_bytes(oxt.build())
        for path in (extension, extension.parent):
            path.chmod(0o755)  # unopkg may run as another user
        _unopkg(shared, "add", "--force", str(extension))


def uninstall(shared: bool = False) -> bool:
    """False if it was not installed."""
    if oxt.IDENTIFIER not in _unopkg(shared, "list"):
        return False
    _unopkg(shared, "remove", oxt.IDENTIFIER)
    return True


def copy_extensions(scratch_profile: Path) -> None:
    """Give a scratch profile the user's extensions, so that they can be tried without touching theirs."""
    extensions = user_profile() / "user/uno_packages"
    if extensions.is_dir():
        shutil.copytree(extensions, scratch_profile / "user/uno_packages")


def _find_unopkg() -> str:
    soffice = require_soffice()
    # On Windows unopkg.com is the one that prints, and `which` prefers it to unopkg.exe.
    beside = os.pathsep.join(str(each.parent) for each in (soffice.resolve(), soffice))
    unopkg = shutil.which("unopkg", path=beside)
    if unopkg is None:
        raise EngineError(
            f"There is no unopkg beside {soffice}, as with a Snap or Flatpak. Instead, {_BY_HAND}."
        )
    return unopkg


def _unopkg(shared: bool, command: str, *arguments: str) -> str:
    try:
        finished = subprocess.run(
            [_find_unopkg(), command, *(["--shared"] if shared else []), *arguments],
            env=office_environment(),
            cwd=tempfile.gettempdir(),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=TIMEOUT_SECONDS,
            **({} if shared else _as_profile_owner()),
        )
    except subprocess.TimeoutExpired:
        raise EngineError("LibreOffice's unopkg did not finish. Close LibreOffice and try again.") from None
    output: str = (finished.stdout + finished.stderr).replace("\0", "")  # UTF-16 on Windows
    if finished.returncode:
        raise EngineError(
            f"LibreOffice's unopkg failed: {' '.join(output.split())} "
            f"Close LibreOffice and try again, or {_BY_HAND}."
        )
    return output


def _as_profile_owner() -> dict[str, Any]:
    """unopkg refuses root, whose files would lock a user out of their own profile, as under sudo."""
    if sys.platform == "win32" or os.geteuid() != 0:
        return {}
    profile = user_profile()
    owner = next(folder for folder in (profile, *profile.parents) if folder.exists()).stat()
    if owner.st_uid == 0:
        raise EngineError(
            "LibreOffice's unopkg refuses to do this for root alone. Run it as the user who runs "
            "LibreOffice, or add --shared for every user."
        )
    return {"user": owner.st_uid, "group": owner.st_gid, "extra_groups": []}
