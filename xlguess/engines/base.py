"""What every engine does."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TypeVar

from xlguess.xlsx.cells import Area, Cell, Value

# Values to type into cells. None clears a cell, and text stays text even if it starts with "=".
Scenario = Mapping[Cell, Value]
AnyEngine = TypeVar("AnyEngine", bound="Engine")


class Engine(ABC):
    """Calculates any number of workbooks, never from their stored values."""

    @property
    @abstractmethod
    def name(self) -> str:
        """The program and its version, for a report."""

    @abstractmethod
    def sweep(
        self, book: bytes, areas: Sequence[Area], scenarios: Iterable[Scenario]
    ) -> Iterator[dict[Cell, Value]]:
        """Load an .xlsx once. For each scenario: type it over the ones before, calculate, read the areas."""

    def calculate(self, book: bytes, areas: Sequence[Area]) -> dict[Cell, Value]:
        """The values of the areas, with the inputs as they are."""
        (values,) = self.sweep(book, areas, [{}])
        return values

    def close(self) -> None:  # noqa: B027
        """Stop any program that this engine started."""

    def __enter__(self: AnyEngine) -> AnyEngine:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
