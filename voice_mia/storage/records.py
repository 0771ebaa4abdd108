"""Moves as lines of JSON, each with a checksum."""

import json
import zlib
from collections.abc import Sequence
from dataclasses import asdict, fields
from typing import Any, NamedTuple

from voice_mia.game import moves
from voice_mia.game.history import Edit
from voice_mia.game.house_rules import HouseRules
from voice_mia.game.tally import Tally
from voice_mia.referee.conversation import Bookmark
from voice_mia.storage.files import rules_from

_MOVES = {
    name: kind
    for name, kind in vars(moves).items()
    if isinstance(kind, type) and issubclass(kind, moves.Move)
}


def _checksum(record: dict[str, Any]) -> int:
    covered = record if len(record) > 1 else record["edits"]  # as in version 1
    return zlib.crc32(json.dumps(covered, sort_keys=True).encode())


def _plain(move: moves.Move) -> dict[str, Any]:
    values = {field.name: getattr(move, field.name) for field in fields(move)}
    # Every key is stored, so that a change of default can never change a saved game.
    return {"move": type(move).__name__} | {
        k: v.settings() if isinstance(v, HouseRules) else v for k, v in values.items()
    }


def _move(plain: dict[str, Any]) -> moves.Move:
    values = {key: value for key, value in plain.items() if key != "move"}
    if "rules" in values:
        values["rules"] = rules_from(values["rules"])
    return _MOVES[plain["move"]](**_frozen(values))


def _frozen(values: dict[str, Any]) -> dict[str, Any]:
    return {key: tuple(value) if isinstance(value, list) else value for key, value in values.items()}


class Record(NamedTuple):
    """All that one utterance changed, so that a correction is never half saved."""

    edits: Sequence[Edit]
    bookmark: Bookmark | None = None
    tally: Tally | None = None  # of the night up to here, so that the league needn't replay it


def encode(record: Record) -> bytes:
    edits, bookmark, tally = record
    plain: dict[str, Any] = {"edits": ["undo" if edit is None else list(map(_plain, edit)) for edit in edits]}
    if bookmark:
        plain["bookmark"] = asdict(bookmark)
    if tally:
        counts = [[*key, count] for key, count in tally.counts.items()]
        plain["tally"] = {"counts": counts, "winners": tally.winners, "forgotten": tally.forgotten}
    return json.dumps(plain | {"crc": _checksum(plain)}).encode() + b"\n"


def decode(line: bytes) -> Record:
    plain = json.loads(line)
    if plain.pop("crc") != _checksum(plain):
        raise ValueError("checksum")
    edits = [None if edit == "undo" else tuple(map(_move, edit)) for edit in plain["edits"]]
    bookmark = Bookmark(**_frozen(plain["bookmark"])) if "bookmark" in plain else None
    if "tally" not in plain:
        return Record(edits, bookmark)
    counts = {(stat, name, other): int(count) for stat, name, other, count in plain["tally"]["counts"]}
    return Record(
        edits, bookmark, Tally(counts, *(tuple(plain["tally"][key]) for key in ("winners", "forgotten")))
    )
