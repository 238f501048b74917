"""Change a workbook as a user's own script would."""

from openpyxl import load_workbook


def named(sheet, name):
    """The cells of a defined name, row by row."""
    found = sheet[sheet.defined_names[name].value.rpartition("!")[2].replace("$", "")]
    return [cell for row in found for cell in row] if isinstance(found, tuple) else [found]


def edit(path, tab, name, change, index=0):
    """Set a named cell, or pass its content through a function. Gives the cell's address."""
    book = load_workbook(path)
    cell = named(book[tab], name)[index]
    cell.value = change(cell.value) if callable(change) else change
    book.save(path)
    return cell.coordinate


def stored(path, tab, name):
    return [cell.value for cell in named(load_workbook(path, data_only=True)[tab], name)]
