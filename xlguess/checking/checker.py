"""Check files one after another: open each, and give its sheets to the right comparison and engine."""

from __future__ import annotations

from pathlib import Path
from typing import cast

from xlguess import files
from xlguess.checking.engine_pool import EnginePool, is_embedded
from xlguess.checking.options import Options
from xlguess.checking.own import own_sheets
from xlguess.checking.own_verdict import check_own
from xlguess.checking.reading.formulas import mentions_our_functions
from xlguess.checking.report import Report
from xlguess.errors import EngineError, XlguessError
from xlguess.sheets import FORMAT_NAME
from xlguess.xlsx.package import Package, file_format

_FORMATS = {".xlsx": "xlsx", ".xlsm": "xlsx", ".ods": "ods", ".xls": "xls", ".csv": "text", ".tsv": "text"}


class Checker:
    """Use it in a `with` block: the engines that it starts serve every file, and stop at the end."""

    def __init__(self, options: Options) -> None:
        options.validate()
        self.options, self._engines = options, EnginePool(options.engine)

    def __enter__(self) -> Checker:
        return self

    def __exit__(self, *exception: object) -> None:
        self._engines.close()

    def check(self, path: Path, mark: Path | None = None, force: bool = False) -> Report:
        """Raises XlguessError where the file cannot be checked at all. `mark` is a marked copy to write."""
        if mark:
            from xlguess.checking.marking import require_markable

            require_markable(path, mark, force)
        label, content = str(path), files.read(path)
        found = file_format(content, label)
        misnamed = ""
        if _FORMATS.get(path.suffix.lower(), found) != found:
            what = "plain text" if found == "text" else f"an .{found} workbook"
            misnamed = f"Its name ends in {path.suffix}, but it is {what}."
        try:
            source = content if found == "text" else self._as_xlsx(content, found, label)
            report = self._check(source, label)
        except XlguessError as error:
            raise type(error)(f"{error} {misnamed}".strip()) from None
        except (ValueError, LookupError, OverflowError, RecursionError) as error:
            raise XlguessError(f"{label} is damaged, or holds what xlguess cannot read: {error!r}") from error
        report = report._replace(notes=(misnamed,) if misnamed else ())
        if mark:
            from xlguess.checking.marking import marked_copy

            marked = marked_copy(source, report)
            require_markable(path, mark, force)  # it may have been written in the meantime
            files.write(mark, marked)
            report = report._replace(notes=(*report.notes, f"Wrote the marked copy {mark}."))
        return report

    def _as_xlsx(self, content: bytes, found: str, label: str) -> Package:
        if found == "xlsx":
            return Package(content, label)
        from xlguess.checking.reading.converting import Converted
        from xlguess.engines.libreoffice import LibreOffice

        try:
            return Converted(cast(LibreOffice, self._engines.named("libreoffice")), content, found, label)
        except EngineError as error:
            raise EngineError(
                f"{label} is an .{found} file, which only LibreOffice can read. {error}"
            ) from None

    def _check(self, source: Package | bytes, label: str) -> Report:
        if isinstance(source, Package) and (report := self._check_if_all_ours(source)):
            return report
        from xlguess.checking.mixed import check_mixed

        return check_mixed(source, label, self._engines, self.options)

    def _check_if_all_ours(self, package: Package) -> Report | None:
        """The quick way, for a workbook that holds nothing but our sheets and needs no other engine."""
        if self.options != Options(self.options.engine, self.options.sweep):
            return None
        if any(FORMAT_NAME not in package.names[tab] for tab in package.sheets):
            return None
        own, engine = own_sheets(package), self._engines.quickest()
        formulas = {sheet.tab: sheet.formulas for sheet in own}
        for tab in package.sheets:
            if any(map(mentions_our_functions, (formulas.get(tab) or package.formulas(tab)).values())):
                return None
        if not own or not is_embedded(engine):
            return None
        report = Report(
            package.label, engine.name, check_own(package.content, own, engine, self.options.sweep)
        )
        return None if report.unconfirmed and self._engines.surest() is not engine else report
