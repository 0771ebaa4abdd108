"""The views that print line by line."""

import json
import sys
from itertools import groupby
from typing import Any

from voice_mia.game.state import Phase, is_erased
from voice_mia.language.words import printable
from voice_mia.messages.effects import Exit
from voice_mia.messages.intents import Unknown, value_of
from voice_mia.messages.readings import Decision
from voice_mia.table import Reply, Understood
from voice_mia.terminal.qr import qr_code


def notify(text: str) -> None:
    print(printable(text), file=sys.stderr, flush=True)


def show_progress(seconds: float) -> None:
    print(json.dumps({"progress": seconds}), flush=True)


def show_speaking(speaking: bool) -> None:
    print(json.dumps({"speaking": speaking}), flush=True)


def understood_fields(understood: Understood) -> dict[str, Any]:
    intent = None if isinstance(understood.intent, Unknown) else understood.intent
    return {
        "heard": understood.text,
        "intent": intent and intent.kind(),
        "value": value_of(intent),
        "verdict": understood.decision if intent else Decision.IGNORE,
        "engine": understood.engine,
    }


def reply_fields(reply: Reply) -> dict[str, Any]:
    """The public shape of `play --json`: add to it, but never rename or drop."""
    state, standing = reply.state, reply.state.standing
    unprompted = dict.fromkeys(("heard", "intent", "value", "verdict", "engine"))
    return {
        "at": round(reply.at, 3),
        **(understood_fields(reply.understood) if reply.understood else unprompted),
        "speaker": reply.understood and reply.understood.speaker,
        "certainty": round(reply.certainty, 3),
        "said": reply.said,
        "ended": Exit() in reply.effects,
        "state": {
            "phase": reply.phase,
            "turn": None if reply.phase == Phase.SETUP or state.over else state.turn or None,
            "claim": standing and standing.value,
            "claimant": standing and standing.claimant,
            "direction": state.direction,
            "lives": {seat.name: seat.lives for seat in state.seats},
            "paid": {seat.name: seat.paid for seat in state.seats},
            "out": [seat.name for seat in state.seats if seat.out],
            "away": [seat.name for seat in state.seats if seat.away],
            "computers": list(state.computers),
            "winner": None if state.winner and is_erased(state.winner) else state.winner,
            "wins": {name: state.winners.count(name) for name in state.winners if not is_erased(name)},
            "table_rule": state.table_rule,
            "round": state.played + (not state.over) if state.turn else None,
            "last_round": state.ends_with_this_round and bool(state.turn) and not state.over,
            "terms": {
                each.name: {"lives": each.lives, "times": each.times, "driver": each.driver}
                for each in state.terms
                if each.name in state.names
            },
            "rules": state.rules.settings(),
        },
    }


class View:
    """Plain lines."""

    def show(self, reply: Reply) -> None:
        if reply.understood and reply.sentences:
            print(f"> {printable(reply.understood.text)}")
        for speaker, sentences in groupby(reply.sentences, lambda sentence: sentence.speaker):
            text = " ".join(sentence.text for sentence in sentences)
            print(printable(f"{speaker}: {text}" if speaker else text), flush=True)

    def notice(self, text: str) -> None:
        notify(text)

    def invite(self, link: str, shared: bool) -> None:
        """To the page."""
        notify(f"The page is at {link}")
        if shared:
            print(qr_code(link, coloured=sys.stderr.isatty()), file=sys.stderr, flush=True)

    def level(self, decibels: float) -> None:
        pass

    def close(self) -> None:
        pass


class JsonView(View):
    _link: str | None = None

    def invite(self, link: str, shared: bool) -> None:
        super().invite(link, shared)
        self._link = link

    def show(self, reply: Reply) -> None:
        page, self._link = {"page": self._link} if self._link else {}, None
        print(json.dumps(reply_fields(reply) | page), flush=True)
