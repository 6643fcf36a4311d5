"""A bot's only source of chance."""

from collections.abc import Iterable, Sequence
from hashlib import sha256
from random import Random
from typing import TypeVar

T = TypeVar("T")


class RandomStream:
    """Built on `random()` alone, the one method whose results Python keeps between releases."""

    def __init__(self, seed: bytes, *about: object) -> None:
        self._seed = b" ".join([seed, *[str(topic).encode() for topic in about]])
        self._random: Random | None = None
        self._fixed: dict[str, float] = {}

    def about(self, *topic: object) -> "RandomStream":
        """A separate stream, which is the same however much this one has been used."""
        return RandomStream(self._seed, *topic)

    def fraction(self) -> float:
        if self._random is None:  # Seeding is slow, and most streams only give fixed fractions.
            self._random = Random(self._seed)
        return self._random.random()

    def fixed(self, name: str) -> float:
        """A fraction that is the same each time that it is asked for by this name."""
        if name not in self._fixed:
            digest = sha256(self._seed + name.encode()).digest()
            self._fixed[name] = int.from_bytes(digest[:4]) / 2**32
        return self._fixed[name]

    def chance(self, probability: float) -> bool:
        return self.fraction() < probability

    def pick(self, options: Sequence[T]) -> T:
        return options[int(self.fraction() * len(options))]

    def shuffled(self, options: Iterable[T]) -> list[T]:
        return sorted(options, key=lambda _: self.fraction())
