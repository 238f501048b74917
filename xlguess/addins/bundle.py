"""The part of this package that travels into a host with a Python of its own."""

from __future__ import annotations

import zipfile
from collections.abc import Mapping
from io import BytesIO
from pathlib import Path

_PACKAGE = Path(__file__).parent.parent
_PATTERNS = ("__init__.py", "errors.py", "games/**/*.py", "functions/**/*.py", "hosts/**/*.py")


def sources() -> dict[str, str]:
    """Each module's text by its path, such as "xlguess/errors.py"."""
    paths = sorted(path for pattern in _PATTERNS for path in _PACKAGE.glob(pattern))
    return {path.relative_to(_PACKAGE.parent).as_posix(): path.read_text(encoding="utf-8") for path in paths}


def zipped(parts: Mapping[str, str | bytes]) -> bytes:
    """An archive without dates, so that equal parts give an equal file."""
    content = BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, part in parts.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, part, zipfile.ZIP_DEFLATED)
    return content.getvalue()
