"""Jobs that the tests run inside LibreOffice."""

import uno
from com.sun.star.beans import PropertyValue


def wizard(context):
    """What the Function Wizard lists, by name."""
    descriptions = context.ServiceManager.createInstance("com.sun.star.sheet.FunctionDescriptions")
    entries = ({each.Name: each.Value for each in entry} for entry in descriptions)
    return {
        entry["Name"]: [
            entry["Description"],
            [[each.Name, each.Description, each.IsOptional] for each in entry["Arguments"]],
        ]
        for entry in entries
        if entry["Name"].startswith("GUESS")
    }


def open_and_type(context, path, typed, read, read_only=False, tab=0):
    """Open a file with no forced recalculation. Gives whether it counts as edited, and the cells' text."""
    desktop = context.getValueByName("/singletons/com.sun.star.frame.theDesktop")
    options = (PropertyValue(Name="Hidden", Value=True), PropertyValue(Name="ReadOnly", Value=read_only))
    document = desktop.loadComponentFromURL(uno.systemPathToFileUrl(path), "_blank", 0, options)
    try:
        modified = document.isModified() or document.UndoManager.isUndoPossible()
        sheet = document.Sheets[tab]
        for address, value in typed.items():
            sheet.getCellRangeByName(address).setValue(value)
        return [modified, [sheet.getCellRangeByName(address).String for address in read]]
    finally:
        document.close(True)
