"""The 21 values of two dice, and how the house rules rank them."""

from functools import lru_cache

from voice_mia.game.house_rules import HouseRules

MEIER = 21
HAMBURGER = HALF_MEIER = 42
SOCIAL = 32
LITTLE_MEIER = BEE = 31
SNAKE_EYES = 11

MIXED = (31, 32, 41, 42, 43, 51, 52, 53, 54, 61, 62, 63, 64, 65)
DOUBLES = (11, 22, 33, 44, 55, 66)
VALUES = (*MIXED, *DOUBLES, MEIER)


def value_of(one: int, other: int) -> int:
    return 10 * max(one, other) + min(one, other)


@lru_cache(maxsize=64)
def ranking(rules: HouseRules) -> tuple[int, ...]:
    """Every value, from low to high."""
    top = [LITTLE_MEIER] if rules.ddr_meier else []
    top += [HALF_MEIER] if rules.half_meier else []
    top += [MEIER]
    top += [HAMBURGER] if rules.hamburger else []
    top += [SNAKE_EYES] if rules.bully == "snake-eyes" else []
    doubles = DOUBLES if rules.doubles == "rising" else DOUBLES[::-1]
    return (*(value for value in (*MIXED, *doubles) if value not in top), *top)


def rank(value: int, rules: HouseRules) -> int:
    return ranking(rules).index(value)


def above(value: int, rules: HouseRules) -> tuple[int, ...]:
    return ranking(rules)[rank(value, rules) + 1 :]


def is_bully(value: int, rules: HouseRules) -> bool:
    return (rules.bully, value) in (("meier", MEIER), ("snake-eyes", SNAKE_EYES))


def costs_everyone(value: int, rules: HouseRules) -> str | None:
    """The name of the rule under which it does."""
    return "bee" if rules.bee and value == BEE else "social" if rules.social and value == SOCIAL else None


def goes_any_time(value: int, rules: HouseRules) -> bool:
    """Whether the value may be called on a higher claim."""
    reverses = (value == 31 and rules.reverse_on_31) or (value == 32 and rules.reverse_on_32)
    return rules.specials == "any-time" and (reverses or bool(costs_everyone(value, rules)))


def is_shown(value: int, rules: HouseRules) -> bool:
    """Whether claiming the value means lifting the cup at once."""
    shown_meier = value == MEIER and rules.meier == "shown"
    special = bool(costs_everyone(value, rules)) or goes_any_time(value, rules)
    return shown_meier or is_bully(value, rules) or special


def is_covered(value: int | None, rules: HouseRules) -> bool:
    """Whether the value is played for a covered Meier's stakes."""
    return rules.meier == "covered" and (value == MEIER or (value == HAMBURGER and rules.hamburger))


def price(value: int, rules: HouseRules) -> int:
    """By how much the penalties for a claim of this value are multiplied."""
    return rules.meier_costs if value == MEIER or is_covered(value, rules) else 1


def number_is_forbidden(value: int, rules: HouseRules) -> bool:
    return (
        (rules.hamburger and value == HAMBURGER)
        or (rules.enough and 61 <= value <= 65)
        or (rules.no_twenty_one and value == MEIER)
    )
