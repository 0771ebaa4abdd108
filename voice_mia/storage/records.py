"""Moves as lines of JSON, each with a checksum."""

import json
import zlib
from collections.abc import Sequence
from dataclasses import asdict, fields
from typing import Any

from voice_mia.game import moves
from voice_mia.game.history import Edit
from voice_mia.game.house_rules import HouseRules
from voice_mia.referee.conversation import Bookmark
from voice_mia.storage.files import rules_from

_MOVES = {
    name: kind
    for name, kind in vars(moves).items()
    if isinstance(kind, type) and issubclass(kind, moves.Move)
}


def _checksum(record: dict[str, Any]) -> int:
    covered = [record["edits"], record["bookmark"]] if "bookmark" in record else record["edits"]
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


def encode(edits: Sequence[Edit], bookmark: Bookmark | None = None) -> bytes:
    """One line for all that an utterance changed, so that a correction is never half saved."""
    plain = ["undo" if edit is None else [_plain(move) for move in edit] for edit in edits]
    record: dict[str, Any] = {"edits": plain} | ({"bookmark": asdict(bookmark)} if bookmark else {})
    return json.dumps(record | {"crc": _checksum(record)}).encode() + b"\n"


def decode(line: bytes) -> tuple[list[Edit], Bookmark | None]:
    record = json.loads(line)
    if record["crc"] != _checksum(record):
        raise ValueError("checksum")
    edits = [None if edit == "undo" else tuple(map(_move, edit)) for edit in record["edits"]]
    return edits, Bookmark(**_frozen(record["bookmark"])) if "bookmark" in record else None
