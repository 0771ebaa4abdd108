"""The lines of a saved night: a header, and then a record with a checksum for each utterance."""

import json
import re
import zlib
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from cattrs.gen import make_dict_unstructure_fn
from cattrs.preconf.json import make_converter

from voice_mia.game import moves
from voice_mia.game.history import Edit
from voice_mia.game.house_rules import HouseRules, change
from voice_mia.game.tally import Tally
from voice_mia.referee.conversation import Bookmark
from voice_mia.storage.files import MALFORMED

FORMAT, VERSION = "voice-mia game", 4


@dataclass(frozen=True)
class Header:
    night: str  # the same in every copy of the file
    inherited: int = 0  # records from before the night had this name

    def __post_init__(self) -> None:
        if not re.fullmatch(r"[\w-]{1,64}", self.night):  # its lock is called so
            raise ValueError(self.night)


@dataclass(frozen=True)
class Record:
    """All that one utterance changed, so that a correction is never half saved."""

    edits: tuple[Edit, ...]
    bookmark: Bookmark | None = None
    tally: Tally | None = None  # of the night up to here, so that the league needn't replay it
    covers: dict[str, int] = field(
        default_factory=dict
    )  # by night, the records that a reset or a new name reaches
    played: int | None = None  # seconds of the game so far

    @property
    def moves(self) -> list[moves.Move]:
        return [move for edit in self.edits for move in edit or ()]


_MOVES = {
    name: kind
    for name, kind in vars(moves).items()
    if isinstance(kind, type) and moves.Move in kind.__bases__
}
converter = make_converter()
# Every key is stored, so that a change of default can never change a saved game.
converter.register_unstructure_hook(HouseRules, HouseRules.settings)
converter.register_structure_hook(HouseRules, lambda plain, _: change(HouseRules(), plain))


def _plain_move(move: moves.Move) -> Any:
    return {"move": type(move).__name__} | converter.unstructure(move)


def _move(plain: Any, _: object = None) -> moves.Move:
    move: moves.Move = converter.structure(plain, _MOVES[plain["move"]])
    return move


def _plain_edit(edit: Edit) -> Any:
    return "undo" if edit is None else list(map(_plain_move, edit))


def _edit(plain: Any, _: object) -> Edit:
    return None if plain == "undo" else tuple(map(_move, plain))


def _plain_tally(tally: Tally) -> Any:
    counts = [[*key, count] for key, count in tally.counts.items()]
    renames = {"renames": tally.renames} if tally.renames else {}
    return {"counts": counts, "winners": tally.winners, "forgotten": tally.forgotten} | renames


def _tally(plain: Any, _: object) -> Tally:
    counts = {(str(stat), str(one), str(other)): int(count) for stat, one, other, count in plain["counts"]}
    winners, forgotten = (tuple(map(str, plain[key])) for key in ("winners", "forgotten"))
    return Tally(
        counts, winners, forgotten, tuple((str(old), str(new)) for old, new in plain.get("renames", ()))
    )


converter.register_unstructure_hook_func(lambda kind: kind is moves.Move, _plain_move)
converter.register_structure_hook_func(lambda kind: kind is moves.Move, _move)
converter.register_unstructure_hook_func(lambda kind: kind == Edit, _plain_edit)
converter.register_structure_hook_func(lambda kind: kind == Edit, _edit)
converter.register_unstructure_hook(Tally, _plain_tally)
converter.register_structure_hook(Tally, _tally)
_plain_record = make_dict_unstructure_fn(Record, converter, _cattrs_omit_if_default=True)


def _checksum(record: dict[str, Any]) -> int:
    return zlib.crc32(json.dumps(record if len(record) > 1 else record["edits"], sort_keys=True).encode())


def encode(record: Record) -> bytes:
    plain = _plain_record(record)
    return b'%s, "crc": %d}' % (json.dumps(plain, sort_keys=True).encode()[:-1], _checksum(plain))


def _checked(line: bytes) -> Any:
    plain = json.loads(line)
    if plain.pop("crc") != _checksum(plain):
        raise ValueError("checksum")
    return plain


def decode(line: bytes) -> Record:
    return converter.structure(_checked(line), Record)


def is_intact(line: bytes) -> bool:
    """A line as `encode` spells it needn't be parsed, which tells when the league reads a thousand nights."""
    body, _, end = line.rpartition(b', "crc": ')
    only_edits = body.startswith(b'{"edits": ') and body.endswith(b"]")
    if end == b"%d}" % zlib.crc32(body.removeprefix(b'{"edits": ') if only_edits else body + b"}"):
        return True
    with suppress(*MALFORMED):
        return bool(_checked(line))
    return False


def first_line(header: Header) -> bytes:
    return json.dumps({"format": FORMAT, "version": VERSION} | converter.unstructure(header)).encode()
