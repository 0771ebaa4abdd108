"""What each intent does. A handler takes an intent and a plan, and gives a longer plan."""

from voice_mia.referee.handlers import (
    calls,
    catching_up,
    closing,
    computer,
    evening,
    forgetting,
    league,
    lots,
    opening,
    queries,
    repairs,
    rules,
    seats,
    setup,
    teaching,
    terms,
)

# Importing a module registers its handlers.
__all__ = [
    "calls",
    "catching_up",
    "closing",
    "computer",
    "evening",
    "forgetting",
    "league",
    "lots",
    "opening",
    "queries",
    "repairs",
    "rules",
    "seats",
    "setup",
    "teaching",
    "terms",
]
