"""The views that print line by line."""

import json
import sys
from typing import Any

from voice_mia.game.state import Phase
from voice_mia.language.words import printable
from voice_mia.referee.intents import Understanding, Verdict
from voice_mia.table import Exchange


def notify(text: str) -> None:
    print(printable(text), file=sys.stderr, flush=True)


def understanding_fields(understood: Understanding) -> dict[str, Any]:
    intent = understood.intent if understood.intent and understood.intent.kind != "unknown" else None
    return {
        "heard": understood.heard,
        "intent": intent and intent.kind,
        "value": intent and intent.value,
        "verdict": understood.verdict if intent else Verdict.IGNORE,
    }


def exchange_fields(exchange: Exchange) -> dict[str, Any]:
    """The public shape of `play --json`: add to it, but never rename or drop."""
    state, standing = exchange.state, exchange.state.standing
    unprompted = dict.fromkeys(("heard", "intent", "value", "verdict"))
    return {
        "at": round(exchange.at, 3),
        **(understanding_fields(exchange.understood) if exchange.understood else unprompted),
        "said": exchange.said,
        "state": {
            "phase": exchange.phase,
            "turn": None if exchange.phase == Phase.SETUP or state.over else state.turn or None,
            "claim": standing and standing.value,
            "claimant": standing and standing.claimant,
            "direction": state.direction,
            "lives": {seat.name: seat.lives for seat in state.seats},
            "paid": {seat.name: seat.paid for seat in state.seats},
            "out": [seat.name for seat in state.seats if seat.out],
            "away": [seat.name for seat in state.seats if seat.away],
            "winner": state.winner,
            "wins": {name: state.winners.count(name) for name in state.winners},
            "table_rule": state.table_rule,
            "rules": state.rules.settings(),
        },
    }


class View:
    """Plain lines."""

    def show(self, exchange: Exchange) -> None:
        if exchange.understood and exchange.sentences:
            print(f"> {printable(exchange.understood.heard)}")
        if exchange.sentences:
            print(printable(exchange.said), flush=True)

    def notice(self, text: str) -> None:
        notify(text)

    def level(self, decibels: float) -> None:
        pass

    def close(self) -> None:
        pass


class JsonView(View):
    def show(self, exchange: Exchange) -> None:
        print(json.dumps(exchange_fields(exchange)), flush=True)
