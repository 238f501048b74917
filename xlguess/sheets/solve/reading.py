"""Split a formula, as people type it, into openpyxl's tokens."""

from __future__ import annotations

import re

from openpyxl.formula.tokenizer import Token, Tokenizer, TokenizerError

from xlguess.errors import XlguessError

MAX_LENGTH = 2000
_QUOTES = str.maketrans("“”„", '"""')
_SIGNS = str.maketrans({"−": "-", "–": "-", "×": "*", "÷": "/", "²": "^2", "³": "^3", "≤": "<=", "≥": ">="})
_OPEN_EXPONENT = re.compile(r"(\d+\.?\d*|\.\d+)[eE]")


def refusal(cause: str) -> XlguessError:
    return XlguessError(f"The formula cannot be used: {cause}")


def tokens_of(typed: object) -> list[Token]:
    """The tokens, without spaces. A semicolon between arguments is still a semicolon."""
    if not isinstance(typed, str) or not typed.strip().lstrip("="):
        raise refusal('it must be text that uses x, such as "x^2".')
    if len(typed) > MAX_LENGTH:
        raise refusal(f"it is longer than the limit of {MAX_LENGTH:,} characters.")
    spaced = re.sub(r"\s", " ", typed.translate(_QUOTES)).strip().removeprefix("=")
    if not spaced.isprintable():
        raise refusal("it holds an invisible character. Type it again.")
    # Every second piece is between quotes, and stays as it is.
    pieces = spaced.split('"')
    pieces[::2] = [piece.translate(_SIGNS) for piece in pieces[::2]]
    try:
        tokens = Tokenizer("=" + '"'.join(pieces)).items
    except IndexError:
        raise refusal("a bracket closes that was never opened.") from None
    except TokenizerError as error:
        raise refusal(f"its quotes, brackets or signs cannot be read ({error}).") from None
    joined: list[Token] = []
    for token in tokens:
        if token.type != Token.WSPACE:
            _append(joined, token)
    return joined


def _append(tokens: list[Token], token: Token) -> None:
    """Join what the tokenizer splits: `10E-3`, and `SIN (x)`."""
    if (
        len(tokens) > 1
        and token.value.isdigit()
        and tokens[-1].value in "+-"
        and _OPEN_EXPONENT.fullmatch(tokens[-2].value)
    ):
        tokens[-2:] = [Token(tokens[-2].value + tokens[-1].value + token.value, Token.OPERAND, Token.NUMBER)]
    elif tokens and token.value == "(" and tokens[-1].subtype == Token.RANGE:
        tokens[-1] = Token(tokens[-1].value + "(", Token.FUNC, Token.OPEN)
    else:
        tokens.append(token)
