"""The LibreOffice extension: an .oxt file, which needs no SDK to make."""

from __future__ import annotations

import hashlib
from xml.sax.saxutils import escape

from xlguess import __version__
from xlguess.addins import bundle
from xlguess.functions import FUNCTIONS, Argument, CellFunction
from xlguess.hosts.calc_names import REBINDER, SERVICE, method_name
from xlguess.xlsx.package import zipped

IDENTIFIER = "org.xlguess.functions"

_COMPONENT = """\
import os
import sys

# First, so that an xlguess installed in the system's Python cannot stand in for this one.
sys.path.insert(0, os.path.join(os.path.dirname(__file__), "pythonpath"))

from xlguess.hosts.calc import IMPLEMENTATIONS as g_ImplementationHelper
"""
_MEDIA_TYPES = {
    "functions.idl": "uno-typelibrary;type=RDB",
    "xlguess.components": "uno-components",
    "CalcAddIns.xcu": "configuration-data",
    "Jobs.xcu": "configuration-data",
}


def build() -> bytes:
    parts = _parts()
    parts["description.xml"] = _description(version())
    return zipped(parts)


def version() -> str:
    """The package's version and a digest of the extension's parts, by which an outdated one is known."""
    digest = hashlib.sha256(repr(_parts()).encode()).hexdigest()
    return f"{__version__}+{digest[:8]}"


def _parts() -> dict[str, str]:
    return {
        "META-INF/manifest.xml": _manifest(),
        "functions.idl": _interface(),
        "xlguess.components": _components(),
        "CalcAddIns.xcu": _wizard_entries(),
        "Jobs.xcu": _load_job(),
        "component.py": _COMPONENT,
        **{f"pythonpath/{path}": text for path, text in bundle.sources().items()},
    }


def _description(version: str) -> str:
    return (
        '<description xmlns="http://openoffice.org/extensions/description/2006">'
        f'<identifier value="{IDENTIFIER}"/><version value="{version}"/>'
        '<display-name><name lang="en">xlguess cell functions</name></display-name></description>'
    )


def _manifest() -> str:
    entries = "".join(
        f'<manifest:file-entry manifest:full-path="{path}" '
        f'manifest:media-type="application/vnd.sun.star.{kind}"/>'
        for path, kind in _MEDIA_TYPES.items()
    )
    namespace = "http://openoffice.org/2001/manifest"
    return f'<manifest:manifest xmlns:manifest="{namespace}">{entries}</manifest:manifest>'


def _interface() -> str:
    def method(function: CellFunction) -> str:
        # `any`, because `long` would cut 2.9 to 2 and only `any` may be left out.
        arguments = ", ".join(f"[in] any {argument.name}" for argument in function.arguments)
        result = "any" if function.shape == "value" else "sequence< sequence< any > >"
        return f"    {result} {method_name(function)}({arguments});\n"

    methods = "".join(map(method, FUNCTIONS.values()))
    return f"module org {{ module xlguess {{ interface XFunctions {{\n{methods}}}; }}; }};\n"


def _components() -> str:
    implementations = "".join(
        f'<implementation name="{name}"><service name="{name}"/></implementation>'
        for name in (SERVICE, REBINDER)
    )
    return (
        '<components xmlns="http://openoffice.org/2010/uno-components">'
        f'<component loader="com.sun.star.loader.Python" uri="./component.py">{implementations}</component>'
        "</components>"
    )


def _wizard_entries() -> str:
    def parameter(argument: Argument) -> str:
        return _item(argument.name, _english(DisplayName=argument.name, Description=argument.help))

    def entry(function: CellFunction) -> str:
        names = _english(
            DisplayName=function.name, CompatibilityName=function.name, Description=function.help
        )
        parameters = _group("Parameters", *map(parameter, function.arguments))
        return _item(method_name(function), names, _setting("Category", "Add-In"), parameters)

    functions = _group("AddInFunctions", *map(entry, FUNCTIONS.values()))
    return _configuration("CalcAddIns", _group("AddInInfo", _item(SERVICE, functions)))


def _load_job() -> str:
    job = _item(
        REBINDER, _setting("Service", REBINDER), _setting("Context", "com.sun.star.sheet.SpreadsheetDocument")
    )
    # "fuse" keeps the jobs that others have for the same event.
    event = _item("OnLoadFinished", _group("JobList", _item(REBINDER)), operation="fuse")
    return _configuration("Jobs", _group("Jobs", job) + _group("Events", event))


def _configuration(name: str, content: str) -> str:
    return (
        '<oor:component-data xmlns:oor="http://openoffice.org/2001/registry" '
        f'oor:name="{name}" oor:package="org.openoffice.Office">{content}</oor:component-data>'
    )


def _group(name: str, *content: str) -> str:
    return f'<node oor:name="{name}">{"".join(content)}</node>\n'


def _item(name: str, *content: str, operation: str = "replace") -> str:
    return f'<node oor:name="{name}" oor:op="{operation}">{"".join(content)}</node>\n'


def _setting(name: str, value: str, attributes: str = "") -> str:
    return f'<prop oor:name="{name}"><value{attributes}>{escape(value)}</value></prop>'


def _english(**settings: str) -> str:
    return "".join(_setting(name, value, ' xml:lang="en-US"') for name, value in settings.items())
