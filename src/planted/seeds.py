"""Random streams: each is a pure function of a model, a seed, a trial number and a purpose."""

import hashlib
from dataclasses import dataclass
from operator import index
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from planted.errors import InputError


class Keyed(Protocol):
    """A model, of which streams need only the text that identifies it."""

    @property
    def key(self) -> str: ...


@dataclass(frozen=True, slots=True, order=True)
class Stream:
    """256 bits from which one consumer draws. Drawing does not use them up: take a `child` for each use."""

    key: bytes

    def child(self, purpose: str) -> Stream:
        return Stream(_digest(self.key + purpose.encode()))

    def state(self) -> NDArray[np.uint64]:
        """A fresh state for the compiled generator of `kernels.random`."""
        return np.frombuffer(bytearray(self.key), dtype="<u8")

    def generator(self) -> np.random.Generator:
        return np.random.default_rng(int.from_bytes(self.key, "little"))


def trial_stream(model: Keyed, seed: int, trial: int) -> Stream:
    """The stream that samples a trial's graph."""
    return Stream(_digest(f"graph|{_place(model, seed, trial)}".encode()))


def estimator_stream(model: Keyed, seed: int, trial: int, estimator: str) -> Stream:
    """An estimator's own stream in a trial. It is no child of the graph's, so it hides the truth."""
    return Stream(_digest(f"{estimator}|{_place(model, seed, trial)}|own".encode()))


def _place(model: Keyed, seed: int, trial: int) -> str:
    try:
        return f"{model.key}|{index(seed)}|{index(trial)}"
    except TypeError:
        raise InputError(
            f"the seed and the trial must be whole numbers, not {seed!r} and {trial!r}"
        ) from None


def _digest(text: bytes) -> bytes:
    return hashlib.blake2s(text).digest()
