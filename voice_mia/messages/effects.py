"""What only a host can do."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Effect:
    pass


@dataclass(frozen=True)
class SwitchLanguage(Effect):
    language: str
    former: str


class CheckSound(Effect):
    pass


class OpenPage(Effect):
    pass


class StopTalking(Effect):
    pass


class Exit(Effect):
    pass


@dataclass(frozen=True)
class Erase(Effect):
    """A player, from all that is stored. The table does this itself, before the host gets the reply."""

    name: str
