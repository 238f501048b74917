"""Jobs on spreadsheet documents. `context` is LibreOffice's component context."""

from __future__ import annotations

from typing import Any

import uno
from com.sun.star.beans import PropertyValue

_NEVER_RUN_MACROS = _NEVER_UPDATE_LINKS = 0
_ALL_CONTENT = 1 | 2 | 4 | 16  # numbers, dates, text, formulas
_LOGICAL_FORMAT = 1024
_FILTERS = {"xlsx": "Calc MS Excel 2007 XML", "ods": "calc8", "xls": "MS Excel 97"}

_open_documents: dict[str, Any] = {}


def version(context: Any) -> str:
    provider = context.getValueByName("/singletons/com.sun.star.configuration.theDefaultProvider")
    product = provider.createInstanceWithArguments(
        "com.sun.star.configuration.ConfigurationAccess",
        _properties(nodepath="/org.openoffice.Setup/Product"),
    )
    return str(product.getByName("ooSetupVersionAboutBox"))


def load(context: Any, path: str) -> None:
    """Open a document with its macros and links switched off, and drop its stored values."""
    document = _open_documents[path] = _load(context, path)
    document.calculateAll()
    document.enableAutomaticCalculation(True)


def unload(context: Any, path: str) -> None:
    if path in _open_documents:
        _open_documents.pop(path).close(True)


def sweep(context: Any, path: str, areas: list[Any], scenarios: list[Any]) -> list[list[Any]]:
    """For each scenario, the values of all areas in one flat list. An error value is `[its text]`."""
    document = _open_documents[path]
    sheets = document.Sheets
    ranges = [
        sheets.getByName(sheet).getCellRangeByPosition(left - 1, top - 1, right - 1, bottom - 1)
        for sheet, top, left, bottom, right in areas
    ]
    results = []
    for scenario in scenarios:
        for (sheet, row, column), value in scenario:
            _type(document, sheets.getByName(sheet).getCellByPosition(column - 1, row - 1), value)
        document.calculate()
        results.append([value for cells in ranges for value in _values(document, cells)])
    return results


def convert(context: Any, path: str, target: str) -> None:
    """Save a document in the format that the target's name ends in."""
    document = _load(context, path)
    try:
        export = _properties(FilterName=_FILTERS[target.rpartition(".")[2]])
        document.storeToURL(uno.systemPathToFileUrl(target), export)
    finally:
        document.close(True)


def _properties(**values: object) -> tuple[Any, ...]:
    return tuple(PropertyValue(Name=name, Value=value) for name, value in values.items())


def _load(context: Any, path: str) -> Any:
    # Without a window: even a hidden one switches links back on, and INDIRECT then fetches any address.
    services = context.ServiceManager
    document = services.createInstanceWithContext("com.sun.star.sheet.SpreadsheetDocument", context)
    options = _properties(
        URL=uno.systemPathToFileUrl(path),
        FilterName=_FILTERS[path.rpartition(".")[2]],
        MacroExecutionMode=_NEVER_RUN_MACROS,
        UpdateDocMode=_NEVER_UPDATE_LINKS,
    )
    try:
        document.load(options)
    except uno.getClass("com.sun.star.uno.Exception"):
        document.close(True)
        raise ValueError(
            "it cannot open the file as a spreadsheet; it may be damaged or encrypted."
        ) from None
    return document


def _type(document: Any, cell: Any, value: Any) -> None:
    # In Calc, only its format tells TRUE from 1.
    if isinstance(value, bool):
        cell.NumberFormat = document.NumberFormats.getStandardFormat(_LOGICAL_FORMAT, document.CharLocale)
    elif _is_logical(document, cell):
        cell.NumberFormat = 0
    if value is None:
        cell.clearContents(_ALL_CONTENT)
    elif isinstance(value, bool):
        cell.setFormula("=TRUE()" if value else "=FALSE()")
    elif isinstance(value, str):
        cell.setString(value)
    else:
        cell.setValue(float(value))


def _values(document: Any, cells: Any) -> list[Any]:
    rows = cells.getDataArray()
    values = [
        [cells.getCellByPosition(column, row).String] if value is None else value
        for row, line in enumerate(rows)
        for column, value in enumerate(line)
    ]
    # Calc keeps TRUE as the number 1. Asking for the format is slow, so only lone cells are asked.
    if values in ([0], [1]) and _is_logical(document, cells.getCellByPosition(0, 0)):
        return [bool(values[0])]
    return values


def _is_logical(document: Any, cell: Any) -> bool:
    if cell.Formula in ("=TRUE()", "=FALSE()"):
        return True
    return bool(document.NumberFormats.getByKey(cell.NumberFormat).Type & _LOGICAL_FORMAT)
