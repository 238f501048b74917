"""The time and memory of `xlguess check`, whole process: python -m tests.checking.benchmark"""

import sys
import tempfile
from functools import partial
from pathlib import Path
from subprocess import DEVNULL

import xlguess
from tests.benchmarks.timing import (
    as_memory,
    as_ratio,
    as_time,
    machine,
    peak_bytes,
    print_table,
    process_seconds,
)
from tests.checking.styles import STYLES, as_bytes, workbook
from xlguess.checking.batch import check_all
from xlguess.checking.options import Options
from xlguess.engines.office import office_environment, require_soffice

CHECK = [sys.executable, "-m", "xlguess", "check"]


def check_here(paths):
    assert all(report.ok for report in list(check_all(list(map(Path, paths)), Options())))


def against_a_convert(folder, default):
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    convert = [
        require_soffice(),
        profile,
        "--headless",
        "--convert-to",
        "xlsx",
        "--outdir",
        folder / "out",
        default,
    ]
    ours, theirs = process_seconds(
        [*CHECK, default], convert, repeats=10, env=office_environment(), stderr=DEVNULL
    )
    yield "The default workbook", as_time(ours), as_time(theirs), as_ratio(theirs / ours)


def growth(folder, kinds):
    for name, content in kinds.items():
        paths = [str(folder / f"{number}.xlsx") for number in range(30)]
        for path in paths:
            Path(path).write_bytes(content)
        seconds = process_seconds([*CHECK, *paths[:3]], [*CHECK, *paths], repeats=3)
        memory = [peak_bytes(partial(check_here, some)) for some in (paths[:3], paths)]
        yield name, *map(as_time, seconds), *map(as_memory, memory)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        default = xlguess.build(output=folder / "default.xlsx").path
        print(machine())
        print_table(["File", "Check", "LibreOffice's convert", "Gain"], against_a_convert(folder, default))
        kinds = {
            "Default workbooks": default.read_bytes(),
            "Foreign tables": as_bytes(workbook(STYLES["classic"])),
        }
        print_table(["Files", "3", "30", "Memory, 3", "Memory, 30"], growth(folder, kinds))
