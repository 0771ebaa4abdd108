"""Finds the night that a restart may have broken off."""

import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from voice_mia.game.erasing import without_the_erased
from voice_mia.game.history import History
from voice_mia.game.moves import Start
from voice_mia.game.state import is_erased
from voice_mia.referee.conversation import Bookmark, SavedNight
from voice_mia.spelling import identity
from voice_mia.storage import league, order
from voice_mia.storage.journal import Journal, new_name
from voice_mia.storage.night import Night

SAME_NIGHT = 6 * 3600  # seconds after a game in which a restart goes on counting its wins


class Found(NamedTuple):
    journal: Journal  # taken for this instance
    saved: SavedNight


def tonight(nights: Sequence[Night], players: Sequence[str]) -> Found | None:
    """The latest night of these players, or of anyone, if it may go on."""
    for night in order.latest_first(nights)[: order.LOOK_BACK]:
        saved, count = night.replayed()
        if not (count and _belongs_to(saved.history, players)) or league.is_a_copy(night, nights):
            continue
        journal = Journal(
            night if count == len(night.lines) and not night.flaw else _intact_part(night, count)
        )
        if journal.take():
            if _may_go_on(night, saved, count):
                return Found(journal, saved)
            journal.close()
            return None
    return None


def _intact_part(night: Night, count: int) -> Night:
    """It goes on in a file of its own, as the damaged one may yet be mended."""
    return replace(
        night, path=night.path.with_name(f"{new_name()}.jsonl"), lines=night.lines[:count], flaw=None
    )


def _may_go_on(night: Night, saved: SavedNight, count: int) -> bool:
    moved_on = any(each.tally or each.bookmark for each in filter(None, night.records[count:]))
    if moved_on or saved.bookmark.ended or not without_the_erased(saved.history):
        return False
    if not saved.history.state.over:
        return saved.history.length > 1 or saved.bookmark != Bookmark()
    with suppress(OSError):
        return 0 <= time.time() - night.path.stat().st_mtime < SAME_NIGHT
    return False


def _belongs_to(history: History, players: Sequence[str]) -> bool:
    """People may have come and gone, and the same command should still find the game."""
    starts = (step.moves[0].players for step in history.steps() if isinstance(step.moves[0], Start))
    tables = (
        {identity(name) for name in each if not is_erased(name)} for each in (history.state.names, *starts)
    )
    return not players or set(map(identity, players)) in tables
