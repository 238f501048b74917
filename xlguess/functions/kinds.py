"""What a value may be. One kind drives a function's coercion, a recipe's errors and a cell's validation."""

from __future__ import annotations

from xlguess.errors import OutOfRange, WrongType

CELL_DIGITS = 15


def shown(value: object) -> str:
    """A value as an error message quotes it."""
    if is_blank(value):
        return "blank"
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int) and value.bit_length() > 128:
        return "a number of more than 38 digits"
    if isinstance(value, (list, tuple)):
        return "a range"
    text = (
        f"{value:.15g}" if isinstance(value, float) else repr(value) if isinstance(value, str) else str(value)
    )
    return text if len(text) <= 40 else text[:37] + "..."


def is_blank(value: object) -> bool:
    return value is None or (isinstance(value, str) and not value.strip())


def single(value: object) -> object:
    """The value in a range of one cell; anything else as it is."""
    while isinstance(value, (list, tuple)) and len(value) == 1:
        value = value[0]
    return value


class Kind:
    """A set of allowed values. `expects` finishes the sentence "n must be ..."."""

    expects = ""
    takes_range = False

    def convert(self, value: object, name: str) -> object:
        """The value in its Python form. Raises WrongType or OutOfRange."""
        raise NotImplementedError

    def complaint(self, value: object, name: str) -> str:
        return f"{name} must be {self.expects}, not {shown(value)}."


class Number(Kind):
    """Any number from low to high. A whole one becomes an int."""

    noun = "a number"

    def __init__(self, low: float, high: float) -> None:
        self.low, self.high = low, high
        self.expects = f"{self.noun} from {low:,} to {high:,}"

    def convert(self, value: object, name: str) -> float:
        value = single(value)
        number = self._tidy(_as_number(value))
        if number is None:
            raise WrongType(self.complaint(value, name))
        if not self.low <= number <= self.high:
            raise OutOfRange(self.complaint(value, name))
        return int(number) if number % 1 == 0 and abs(number) < 2**53 else number

    def _tidy(self, number: float | None) -> float | None:
        return number


class Whole(Number):
    """A whole number from low to high. Noise past a cell's 15 digits is dropped."""

    noun = "a whole number"

    def convert(self, value: object, name: str) -> int:
        return int(super().convert(value, name))

    def _tidy(self, number: float | None) -> float | None:
        if not isinstance(number, float) or number.is_integer():
            return number
        as_displayed = float(f"{number:.{CELL_DIGITS}g}")
        return as_displayed if as_displayed.is_integer() or abs(number) == float("inf") else None


class Choice(Kind):
    """One of a few words, in any letter case."""

    def __init__(self, *options: str) -> None:
        self.options = options
        self.expects = f"{', '.join(options[:-1])} or {options[-1]}"

    def convert(self, value: object, name: str) -> str:
        value = single(value)
        if isinstance(value, str):
            typed = " ".join(word for word in value.lower().split(" ") if word)
            for option in self.options:
                if option.lower() == typed:
                    return option
        raise WrongType(self.complaint(value, name))


def _as_number(value: object) -> float | None:
    """An int or a float; None for a boolean, a date, NaN and text that is no number."""
    if isinstance(value, bool) or type(value).__name__ in ("bool", "bool_"):  # numpy's too
        return None
    if isinstance(value, int):
        return value
    if isinstance(value, str):
        # float() also reads "inf", "nan" and "1_0", which no spreadsheet does.
        if value.strip().lower().strip("0123456789+-.e"):
            return None
    elif not hasattr(value, "__float__"):
        return None
    try:
        number = float(value)  # type: ignore[arg-type]
    except OverflowError:
        return float("inf")
    except (TypeError, ValueError):
        return None
    return number if number == number else None
