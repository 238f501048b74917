"""Draw the manual's pictures from the committed workbooks. Needs LibreOffice and poppler's pdftoppm."""

import subprocess
import sys
import tempfile
from pathlib import Path

from xlguess.engines.office import office_environment, require_soffice

DOCS = Path(__file__).parent
# The workbook whose first sheet is drawn, and how much of the printed page to keep, as a share of its width.
PICTURES = {"clock": 0.65, "cost": 0.53, "payoff": 0.56, "solve": 0.6, "methods": 0.34, "loans": 0.2}
WIDTH, MARGIN = 1400, 50


def draw(name: str, height_share: float, scratch: Path, folder: Path) -> None:
    profile = f"-env:UserInstallation={(scratch / 'profile').as_uri()}"
    book = DOCS.parent / "workbooks" / f"{name}.xlsx"
    convert = [str(require_soffice()), profile, "--headless", "--convert-to", "pdf", "--outdir", str(scratch)]
    subprocess.run([*convert, str(book)], env=office_environment(), check=True, capture_output=True)
    kept = WIDTH - 2 * MARGIN
    height = round(kept * height_share)
    crop = f"-scale-to-x {WIDTH} -scale-to-y -1 -x {MARGIN} -y {MARGIN} -W {kept} -H {height}"
    page_after_about = ["pdftoppm", "-png", "-singlefile", "-f", "2", *crop.split()]
    subprocess.run([*page_after_about, scratch / f"{name}.pdf", folder / name], check=True)


def main(folder: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        for name, height_share in PICTURES.items():
            draw(name, height_share, Path(scratch), folder)


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else DOCS / "pictures")
