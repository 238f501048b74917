"""Read a CSV file. Every field stays text, so one that starts with "=" is never calculated."""

from __future__ import annotations

import codecs
import csv
from collections.abc import Iterator
from io import StringIO
from itertools import islice

from xlguess.checking.reading.book import Book, error_or_text
from xlguess.checking.tables.vocabulary import role_of
from xlguess.errors import XlguessError
from xlguess.xlsx.cells import Cell

SHEET = "CSV"
_DELIMITERS = ",;\t|"
_ROWS_TO_JUDGE_BY = 500
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}


def read_delimited(content: bytes, label: str) -> Book:
    text = _decode(content)
    book = Book(label, [SHEET])
    try:
        delimiter = max(_DELIMITERS, key=lambda each: _fit(text, each))
        for row, fields in enumerate(_rows(text, delimiter), start=1):
            book.require_room(len(fields))
            for column, field in enumerate(map(str.strip, fields), start=1):
                if field:
                    book.stored[Cell(SHEET, row, column)] = error_or_text(field)
    except csv.Error as error:
        raise XlguessError(f"{label} cannot be read as CSV: {error}.") from None
    return book


def _decode(content: bytes) -> str:
    for mark, encoding in _MARKS.items():
        if content.startswith(mark):
            return content.decode(encoding, errors="replace")
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError:  # Excel on Windows; digits and English headers are the same in every code page
        return content.decode("cp1252", errors="replace")


def _rows(text: str, delimiter: str) -> Iterator[list[str]]:
    return csv.reader(StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)


def _fit(text: str, delimiter: str) -> tuple[int, int]:
    """The right delimiter brings out the most headers, or else splits the most rows."""
    rows = list(islice(_rows(text, delimiter), _ROWS_TO_JUDGE_BY))
    headers = max((len(set(map(role_of, row)) - {None}) for row in rows), default=0)
    # A comma also splits numbers such as 407,5, so it loses a tie.
    return headers, 2 * sum(len(row) > 1 for row in rows) - (delimiter == ",")
