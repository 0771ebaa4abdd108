"""Every house rule, declared once. Flags, files, spoken set-up and the manual follow from this."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any

Setting = tuple[str, str]
"""A rule's key and one of its values, as `--rule` takes them."""

MAX_LIVES = 20
LIMITS = frozenset({"time-limit", "rounds"})


def _choice(*values: object) -> Any:
    return field(default=values[0], metadata={"values": values})


def _number(default: int | None, most: int) -> Any:
    """From one to `most`. None is "off"."""
    others = (n for n in range(1, most + 1) if n != default)
    return field(default=default, metadata={"values": (default, *others), "most": most})


def _words(*values: str, longest: int) -> Any:
    """One of the values, or the table's own words."""
    return field(default=values[0], metadata={"values": values, "longest": longest})


def _spell(value: object) -> str:
    return ("on" if value else "off") if value is None or isinstance(value, bool) else str(value)


@dataclass(frozen=True, slots=True)
class HouseRules:
    """The first value of each rule is its default."""

    lives: int = _number(3, MAX_LIVES)
    swimming: bool = _choice(False, True)
    ending: str = _choice("last-standing", "first-out", "never")
    stakes: str = _words("lives", "matches", "points", "sips", longest=24)
    starter: str = _choice("lifter", "loser", "winner", "lifter-if-right")
    low_claim: str = _choice("retry", "penalty")
    understating: bool = _choice(True, False)
    pass_unseen: str = _choice("raise", "same", "off")
    equal_claims: bool = _choice(False, True)
    wrong_doubt: int = _choice(1, 2)
    caught_liar: int = _choice(1, 2)
    doubter: str = _choice("next", "anyone")
    hand_back: bool = _choice(False, True)
    doubles: str = _choice("rising", "reversed")
    meier: str = _choice("shown", "covered")
    false_meier: int = _choice(2, 1)
    meier_pays: str = _choice("next", "all")
    counter_meier: bool = _choice(False, True)
    meier_makes_rule: bool = _choice(False, True)
    hamburger: bool = _choice(False, True)
    ddr_meier: bool = _choice(False, True)
    half_meier: bool = _choice(False, True)
    bully: str = _choice("off", "meier", "snake-eyes")
    bee: bool = _choice(False, True)
    social: bool = _choice(False, True)
    enough: bool = _choice(False, True)
    no_twenty_one: bool = _choice(False, True)
    say_once: bool = _choice(False, True)
    reverse_on_meier: bool = _choice(False, True)
    reverse_on_31: bool = _choice(False, True)
    reverse_on_32: bool = _choice(False, True)
    reverse_on_double: bool = _choice(False, True)
    reverse_on_equal: bool = _choice(False, True)
    dropped_die: bool = _choice(False, True)
    riedo: bool = _choice(False, True)
    meier_costs: int = _number(1, 10)
    specials: str = _choice("in-order", "any-time")
    time_limit: int | None = _number(None, 600)  # minutes
    rounds: int | None = _number(None, 200)
    forfeit: str = _words("none", longest=80)

    @property
    def own_words(self) -> dict[str, str]:
        """The settings that the table has worded itself."""
        return {key: self.value(key) for key in LONGEST if self.value(key) not in VALUES[key]}

    @property
    def served(self) -> bool:
        """Whether a penalty is something that the player has to do, such as drinking."""
        return self.stakes == "sips" or "stakes" in self.own_words

    def value(self, key: str) -> str:
        return _spell(getattr(self, key.replace("-", "_")))

    def has(self, setting: Setting) -> bool:
        return self.value(setting[0]) == setting[1]

    def settings(self) -> dict[str, str]:
        return {key: self.value(key) for key in VALUES}

    def differences(self, other: "HouseRules | None" = None) -> dict[str, str]:
        """The settings that differ from `other`, or from the defaults."""
        other = other or HouseRules()
        return {key: value for key, value in self.settings().items() if other.value(key) != value}

    def having(self, settings: Mapping[str, str]) -> "HouseRules":
        """Exactly these settings changed, without regard to needs and conflicts."""
        if refused := [setting for setting in settings.items() if not allowed(setting)]:
            raise KeyError(refused[0])
        return replace(
            self, **{key.replace("-", "_"): VALUES[key].get(value, value) for key, value in settings.items()}
        )


def _declared(what: str) -> dict[str, Any]:
    rules = (rule for rule in fields(HouseRules) if what in rule.metadata)
    return {rule.name.replace("_", "-"): rule.metadata[what] for rule in rules}


VALUES: dict[str, dict[str, Any]] = {
    key: {_spell(value): value for value in values} for key, values in _declared("values").items()
}
MOST: dict[str, int] = _declared("most")
"""The rules that take a number, with the highest."""
LONGEST: dict[str, int] = _declared("longest")
"""The rules that take the table's own words, with their limit in characters."""

NEEDS: dict[Setting, Setting] = {
    ("counter-meier", "on"): ("meier", "covered"),
    ("hamburger", "on"): ("meier", "covered"),
    ("bully", "snake-eyes"): ("meier", "covered"),
    ("reverse-on-equal", "on"): ("equal-claims", "on"),
}

CONFLICTS: tuple[tuple[Setting, Setting], ...] = (
    (("bee", "on"), ("ddr-meier", "on")),
    (("half-meier", "on"), ("ddr-meier", "on")),
    (("half-meier", "on"), ("hamburger", "on")),
    (("bully", "meier"), ("meier", "covered")),
)

PRESETS: dict[str, HouseRules] = {
    "classic": HouseRules(),
    "schummelmax": HouseRules(
        stakes="matches",
        swimming=True,
        meier_pays="all",
        reverse_on_meier=True,
        pass_unseen="off",
        understating=False,
    ),
    "english": HouseRules(
        lives=6,
        ending="first-out",
        meier="covered",
        false_meier=1,
        pass_unseen="same",
        starter="lifter-if-right",
    ),
    "danish": HouseRules(lives=6, meier="covered", equal_claims=True, ddr_meier=True, starter="loser"),
    "drinking": HouseRules(ending="never", stakes="sips"),
}


class Conflict(Exception):
    """Two settings that can't both hold. If only one was asked for, it is `wanted`."""

    def __init__(self, wanted: Setting, other: Setting) -> None:
        super().__init__(wanted, other)
        self.wanted, self.other = wanted, other


def default(key: str) -> str:
    return next(iter(VALUES[key]))


def allowed(setting: Setting) -> bool:
    key, value = setting
    return value in VALUES[key] or (0 < len(value) <= LONGEST.get(key, 0) and value.isprintable())


def change(rules: HouseRules, wanted: Mapping[str, str]) -> HouseRules:
    """Apply the wanted settings, switch on what they need, and switch off what loses its need."""
    cause: dict[str, Setting] = {key: (key, value) for key, value in wanted.items()}
    settings = dict(wanted)
    for setting, (key, value) in NEEDS.items():
        if setting in wanted.items():
            if settings.setdefault(key, value) != value:
                raise Conflict(setting, (key, settings[key]))
            cause.setdefault(key, setting)
    rules = rules.having(settings)
    orphans = [setting[0] for setting, need in NEEDS.items() if rules.has(setting) and not rules.has(need)]
    rules = rules.having({key: default(key) for key in orphans})
    for one, other in CONFLICTS:
        if rules.has(one) and rules.has(other):
            if one[0] not in cause:
                one, other = other, one
            raise Conflict(cause.get(one[0], one), cause.get(other[0], other))
    return rules
