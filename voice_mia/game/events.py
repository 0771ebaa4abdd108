"""What a move brought about, in the order in which the table should hear it."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Event:
    pass


@dataclass(frozen=True, slots=True)
class Claimed(Event):
    name: str
    value: int
    receiver: str
    shown: bool


@dataclass(frozen=True, slots=True)
class Lifted(Event):
    """`doubter` is None when the claimant shows a claim that was handed back."""

    doubter: str | None
    claimant: str


@dataclass(frozen=True, slots=True)
class Revealed(Event):
    claimant: str
    claim: int
    dice: int | None
    true: bool
    doubter: str | None


@dataclass(frozen=True, slots=True)
class Paid(Event):
    """`lives` is what each of `names` has left, and `totals` what each has paid so far."""

    names: tuple[str, ...]
    points: int
    reason: str
    lives: tuple[int, ...]
    totals: tuple[int, ...]
    out: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Happened(Event):
    """An event that its kind and the players in it describe fully."""

    kind: str
    name: str | None = None
    other: str | None = None
