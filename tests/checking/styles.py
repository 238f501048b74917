"""Workbooks as different people would write them. None of this uses xlguess."""

import re
from io import BytesIO
from typing import NamedTuple
from zipfile import ZipFile

import openpyxl
from openpyxl.utils import get_column_letter
from openpyxl.workbook.defined_name import DefinedName
from openpyxl.worksheet.table import Table

# Each is a formula for {floor}, {bid}, {clue} and {ceiling}; {Floor} and so on are the row above.
DOWN, UP, UNROUNDED = (
    "INT(({floor}+{ceiling})/2)",
    "ROUNDUP(AVERAGE({floor},{ceiling}),0)",
    "({floor}+{ceiling})/2",
)


class Style(NamedTuple):
    """`headers` is in the order of the columns. `cells` holds everything outside the table."""

    headers: dict
    cells: dict
    target: str
    top: int = 3
    left: int = 1
    rows: int = 11
    first: tuple = (0, 1024)
    bid: str = DOWN
    step: int = 0
    words: tuple = ("Too High", "Too Low", "Stop")
    blank_after_win: bool = True
    across: bool = False
    sheet: str = "Sheet1"
    names: dict = {}
    expected: tuple = ("clock", "down", "bid")

    def address(self, role, turn):
        along, aside = turn, list(self.headers).index(role)
        row, column = (aside, along) if self.across else (along, aside)
        return f"{get_column_letter(self.left + column)}{self.top + row}"


CLASSIC = {"floor": "Floor", "bid": "Bid", "clue": "Clue", "ceiling": "Ceiling"}
STYLES = {
    "classic": Style(CLASSIC, {"A1": "Price", "B1": 407}, "$B$1"),
    "arrow label, clue column without a header": Style(
        CLASSIC | {"clue": None}, {"F1": 407, "G1": "<-- Price"}, "$F$1", top=1, first=(0, 1000)
    ),
    "programmer's": Style(
        {"floor": "lo", "ceiling": "hi", "bid": "mid", "clue": "result"},
        {"A1": "target:", "B1": 59},
        "$B$1",
        first=(1, 100),
        step=1,
        rows=7,
        words=("high", "low", "found"),
        expected=("clock", "down", "past"),
    ),
    "under titles, far from the corner": Style(
        {"ceiling": "UPPER BOUND", "floor": "LOWER BOUND", "bid": "MY GUESS", "clue": "HINT"},
        {"B2": "Homework 4", "B3": "Guess the price in few bids", "H9": "Actual retail price ($)", "J9": 407},
        "$J$9",
        top=40,
        left=28,
        first=(0, 1000),
        bid=UP,
        sheet="Tom's game",
        expected=("clock", "up", "bid"),
    ),
    "advice as clues": Style(
        {"bid": "Guess", "clue": "Host says", "floor": "Min", "ceiling": "Max"},
        {"A1": "Secret number", "A2": 407},
        "$A$2",
        top=5,
        words=("Lower!", "Higher!", "You win!"),
    ),
    "inputs on another sheet": Style(
        CLASSIC,
        {"Inputs!A1": "Price", "Inputs!B1": 407, "Inputs!A2": "Floor", "Inputs!B2": 0, "Inputs!A3": "Ceiling"}
        | {"Inputs!B3": 1000},
        "Inputs!$B$1",
        first=("=Inputs!B2", "=Inputs!B3"),
    ),
    "defined name, no label": Style(CLASSIC, {"H2": 407}, "Secret", names={"Secret": "Sheet1!$H$2"}),
    "target with a foreign label": Style(
        CLASSIC, {"A1": "Preis", "B1": 407}, "$B$1", words=("zu hoch", "zu niedrig", "richtig")
    ),
    "no clues, repeats the win": Style(
        {"floor": "Low", "bid": "Middle", "ceiling": "High"},
        {"E1": "Goal", "F1": 300},
        "$F$1",
        blank_after_win=False,
    ),
    "turns across": Style(CLASSIC, {"A1": "Price", "B1": 407}, "$B$1", across=True),
    "negative numbers": Style(
        CLASSIC,
        {"A1": "Target", "B1": -37},
        "$B$1",
        first=(-100, 100),
        step=1,
        expected=("clock", "down", "past"),
    ),
    "light bulbs": Style(
        {"floor": "Low (ft)", "bid": "Drop height", "clue": "Outcome", "ceiling": "High (ft)"},
        {"A1": "Breaks at", "B1": 407.407},
        "$B$1",
        rows=20,
        bid=UNROUNDED,
        words=("Broke", "Survived", "Exact"),
        expected=("bulbs", "none", "bid"),
    ),
}


def workbook(style, changes=()):
    book = openpyxl.Workbook()
    sheet = book.active
    sheet.title = style.sheet
    for role, header in style.headers.items():
        sheet[style.address(role, 0)] = header
        for turn in range(1, style.rows + 1):
            sheet[style.address(role, turn)] = _content(style, role, turn)
    for name, meaning in style.names.items():
        book.defined_names[name] = DefinedName(name, attr_text=meaning)
    return fill(book, style.cells | dict(changes))


def _content(style, role, turn):
    if turn == 1 and role in ("floor", "ceiling"):
        return style.first[role == "ceiling"]
    high, low, stop = style.words
    formula = {
        "floor": f"IF({{Bid}}<{style.target},{{Bid}}+{style.step},{{Floor}})",
        "ceiling": f"IF({{Bid}}>{style.target},{{Bid}}-{style.step},{{Ceiling}})",
        "bid": style.bid,
        "clue": f'IF({{bid}}>{style.target},"{high}",IF({{bid}}<{style.target},"{low}","{stop}"))',
    }[role]
    if turn > 1 and style.blank_after_win:
        formula = f'IF(OR({{Bid}}="",{{Bid}}={style.target}),"",{formula})'
    here = {each: style.address(each, turn) for each in style.headers}
    return "=" + formula.format(**here, **{each.title(): style.address(each, turn - 1) for each in here})


def fill(book, cells):
    """A cell is "B2" on the first sheet, or "Other!B2"."""
    for place, value in cells.items():
        tab, _, address = place.rpartition("!")
        tab = tab or book.sheetnames[0]
        (book[tab] if tab in book else book.create_sheet(tab))[address] = value
    return book


def of_cells(cells):
    return fill(openpyxl.Workbook(), cells)


def well_known(price=407, ceiling=1024):
    """The usual Clock Game: no rounding, and only the first row after a win is emptied."""
    cells = {
        "A1": "Floor",
        "B1": "Bid",
        "D1": "Ceiling",
        "F1": price,
        "G1": "<-- Price",
        "A2": 0,
        "D2": ceiling,
    }
    for row in range(2, 12):
        cells[f"B{row}"] = f"=(A{row}+D{row})/2"
        cells[f"C{row}"] = f'=IF(B{row}=$F$1,"Stop",IF(B{row}>$F$1,"Too High","Too Low"))'
        if row > 2:
            above = row - 1
            cells[f"A{row}"] = f'=IF(C{above}="Too Low",B{above},IF(C{above}="Too High",A{above},""))'
            cells[f"D{row}"] = f'=IF(C{above}="Too High",B{above},IF(C{above}="Too Low",D{above},""))'
            cells[f"B{row}"] = f'=IF(C{above}="Stop","",(A{row}+D{row})/2)'
    return of_cells(cells)


def last_match_bracketing(target=407):
    """One column of bids, which finds the latest with the other clue by LOOKUP over 1/(range<>x)."""
    cells = {"A1": "Price", "B1": target, "A3": "Bid", "B3": "Clue", "A4": 500}
    for row in range(4, 19):
        above = row - 1
        cells[f"B{row}"] = f'=IF(A{row}="","",IF(A{row}>$B$1,"Too High",IF(A{row}<$B$1,"Too Low","Stop")))'
        if row > 4:
            other = f"LOOKUP(2,1/(B$4:B{above}<>B{above}),A$4:A{above})"
            onward = f'IF(B{above}="Too Low",A{above}*2,A{above}/2)'
            bid = f"IF(COUNTIF(B$4:B{above},B{above})={row - 4},{onward},(A{above}+{other})/2)"
            cells[f"A{row}"] = f'=IF(OR(B{above}="Stop",B{above}=""),"",ROUND({bid},0))'
    return of_cells(cells)


def excel_table():
    """Structured references, and the price repeated in a column of its own."""
    cells = {"A1": "Price", "B1": "Floor", "C1": "Ceiling", "D1": "Bid", "B2": 0, "C2": 1024}
    for row in range(2, 13):
        cells[f"A{row}"] = 407
        cells[f"D{row}"] = "=INT((Game[[#This Row],[Floor]]+Game[[#This Row],[Ceiling]])/2)"
        if row > 2:
            cells[f"B{row}"] = f"=IF(D{row - 1}<A{row},D{row - 1},B{row - 1})"
            cells[f"C{row}"] = f"=IF(D{row - 1}>A{row},D{row - 1},C{row - 1})"
    book = of_cells(cells)
    book.active.add_table(Table(displayName="Game", ref="A1:D12"))
    return book


def dp_grid(size=6):
    """Labels in row 1 and column A, and every cell spelt out as a MIN of its guesses."""

    def at(low, high):
        return f"{get_column_letter(high + 1)}{low + 1}" if low < high else "0"

    cells = {}
    for low in range(1, size + 1):
        cells[f"A{low + 1}"] = cells[f"{get_column_letter(low + 1)}1"] = low
        for high in range(low + 1, size + 1):
            guesses = (f"{k}+MAX({at(low, k - 1)},{at(k + 1, high)})" for k in range(low, high + 1))
            cells[at(low, high)] = f"=MIN({','.join(guesses)})"
    return of_cells(cells)


def as_bytes(book):
    content = BytesIO()
    book.save(content)
    return content.getvalue()


def repacked(content, change):
    """`change` is given the zip's parts by name, to alter in place."""
    with ZipFile(BytesIO(content)) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    change(parts)
    copy = BytesIO()
    with ZipFile(copy, "w") as archive:
        for name, data in parts.items():
            archive.writestr(name, data)
    return copy.getvalue()


def with_saved_values(book, values):
    """As a program that calculates would save it. `values` are for formula cells of the first sheet."""

    def store(parts):
        xml = parts["xl/worksheets/sheet1.xml"].decode()
        for address, value in values.items():
            kind = "e" if str(value).startswith("#") else "str" if isinstance(value, str) else "n"
            xml, count = re.subn(
                rf'<c r="{address}"[^>]*>(<f.*?</f>)<v ?(?:/>|></v>)',
                lambda match, start=f'<c r="{address}" t="{kind}">', value=value: (
                    f"{start}{match[1]}<v>{value}</v>"
                ),
                xml,
            )
            assert count == 1
        parts["xl/worksheets/sheet1.xml"] = xml.encode()

    return repacked(as_bytes(book), store)


GAME_407 = [
    (0, 512, "Too High", 1024),
    (0, 256, "Too Low", 512),
    (256, 384, "Too Low", 512),
    (384, 448, "Too High", 512),
    (384, 416, "Too High", 448),
    (384, 400, "Too Low", 416),
    (400, 408, "Too High", 416),
    (400, 404, "Too Low", 408),
    (404, 406, "Too Low", 408),
    (406, 407, "Stop", 408),
]
CSV_407 = "Price,407\n\nFloor,Bid,Clue,Ceiling\n" + "".join(
    ",".join(map(str, row)) + "\n" for row in GAME_407
)
