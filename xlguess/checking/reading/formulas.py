"""What a formula uses: its functions, its references, and anything outside its workbook."""

from __future__ import annotations

import re

_SHEET = r"'(?:[^']|'')*'"
_QUOTED = re.compile(rf'({_SHEET})|"[^"]*"')
_WORD = re.compile(rf"((?:(?:{_SHEET}|[\w.]+)!)?[\w.$:]+)(\s*\()?")
_RANGE = r"\$?[A-Z]+\$?\d*:\$?[A-Z]+\$?\d*"
_OPERATOR = r"[-+*/^&<>=]"
_ARITHMETIC_ON_A_RANGE = re.compile(
    rf"{_RANGE}\s*{_OPERATOR}|.{_OPERATOR}[\s(]*(?:(?:{_SHEET}|[\w.]+)!)?{_RANGE}|\bIF\(\s*{_RANGE}",
    re.I,
)
# Anywhere, even in quotes: this must not depend on reading quotes just as every engine does.
_FETCHES = re.compile(
    r"\b(?:WEBSERVICE|STOCKHISTORY|COPILOT|DETECTLANGUAGE|IMPORT(?:TEXT|CSV))\b"
    r"|\b(?:DDE|RTD|IMAGE|CALL|EXEC|EVALUATE|REGISTER(?:\.ID)?|PY|TRANSLATE|CUBE[A-Z]+|SQL\.REQUEST)\s*\("
    r"|_xleta\.",
    re.I,
)
# A program (DDE), another workbook, or a "sheet" whose name is a path.
_ELSEWHERE = re.compile(r"\||\[[^\]\[]*\][\w. ]*!")
_NOT_IN_A_SHEET_NAME = re.compile(r"[\[/\\]")
_OURS = re.compile(r"(?:^|[.!@]|^_xldudf_\w*?)GUESS[._](\w+)$", re.I)

# The embedded engine agrees with LibreOffice on these, given single values or plain ranges.
_LOGIC = "AND CHOOSE FALSE IF IFERROR ISBLANK ISERROR ISLOGICAL ISNUMBER ISTEXT NA NOT OR TRUE"
_ARITHMETIC = "ABS AVERAGE CEILING FLOOR INT MAX MIN MOD QUOTIENT ROUND ROUNDDOWN ROUNDUP SIGN SUM TRUNC"
PLAIN_FUNCTIONS = frozenset(f"{_LOGIC} {_ARITHMETIC} COUNT COUNTIF INDEX LOWER NOW ROWS TRIM UPPER".split())


def without_text(formula: str) -> str:
    return _QUOTED.sub(lambda match: match[1] or '""', formula)


def functions(formula: str) -> list[str]:
    """In capitals, each with any prefix that the file gives it."""
    words = _WORD.findall(without_text(formula))
    return [re.split("[:!]", word)[-1].upper() for word, called in words if called]


def display_name(function: str) -> str:
    return re.sub(r"^(?:_XL\w+\.)+", "", function)


def function_called(spelling: str) -> str | None:
    """GUESS_COST for any way that a host spells it, such as GUESS.COST or xlguess.xlam!guess_cost."""
    match = _OURS.search(spelling)
    return f"GUESS_{match[1].upper()}" if match else None


def mentions_our_functions(formula: str) -> bool:
    upper = formula.upper()
    return ("GUESS_" in upper or "GUESS." in upper) and any(map(function_called, functions(formula)))


def operands(formula: str) -> list[str]:
    """References and defined names."""
    words = _WORD.findall(without_text(formula))
    return [word for word, called in words if not called and not word[0].isdigit()]


def reaches_outside(formula: str) -> bool:
    """Whether calculating this could fetch something, read another file or start a program."""
    if _FETCHES.search(formula) or _ELSEWHERE.search(_QUOTED.sub("", formula)):
        return True
    return any(map(_NOT_IN_A_SHEET_NAME.search, _QUOTED.findall(formula)))


def unusual_function(formula: str, usual: frozenset[str] = PLAIN_FUNCTIONS) -> str:
    unusual = (name for name in functions(formula) if name not in usual and not function_called(name))
    return display_name(next(unusual, ""))


def embedded_doubt(formula: str) -> str:
    """What in this formula the embedded engine may get wrong without an error, if anything."""
    bare = without_text(formula)
    if function := unusual_function(formula):
        return function
    if "[" in bare:
        return "a table reference"
    return "arithmetic on a range" if "{" in bare or _ARITHMETIC_ON_A_RANGE.search(bare) else ""
