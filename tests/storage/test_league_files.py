"""The league follows from the files, whatever has happened to them."""

import json
import os
import shutil
import unicodedata
from functools import partial

import pytest

from tests.storage.test_saving import RELEASED, saved
from tests.support.program import run
from voice_mia.game import moves
from voice_mia.game.house_rules import HouseRules
from voice_mia.game.tally import Stat, Tally
from voice_mia.storage import league, nights, records

FIRST_WINS, SECOND_WINS = ("43", "liar", "43"), ("54", "liar", "41")
RESET = ("Referee, reset the league", "yes")


@pytest.fixture
def night(night):
    return partial(night, players="Anna,Ben", rules="lives=1")


def standings(home):
    return Tally().then(*league.counted(nights.read(home / "games")).values())


def wins(home):
    return dict(standings(home).of(Stat.WINS))


def test_a_reset_leaves_later_games_alone_whichever_night_is_opened_last(night, home):
    night(*FIRST_WINS, "yes", "43", players="Emil,Fritz")
    night(*RESET, "53")
    night(*FIRST_WINS, "no", players="Cleo,Dora")
    assert night("yes", "54", "who's the champion").last.said.startswith("Cleo leads")
    assert wins(home) == {"Cleo": 1}
    evening = night("yes", "liar", "41", "who's the champion", players="Emil,Fritz")
    assert evening.last.said.startswith("Cleo and Fritz lead")
    for n, path in enumerate(saved(home)):
        os.utime(path.rename(path.with_name(f"{9 - n}.jsonl")), (n, n))
    (home / "order.json").unlink()
    assert wins(home) == {"Cleo": 1, "Fritz": 1}


def test_undo_takes_a_reset_back_even_after_a_restart(night, home):
    night(*FIRST_WINS, "no", players="Cleo,Dora")
    assert night(*RESET, "who's the champion").last.said == "There's nothing to tell so far."
    assert night("yes", "undo", "who's the champion").last.said.startswith("Cleo leads")
    assert wins(home) == {"Cleo": 1}


@pytest.mark.parametrize("name", ["{} (1).jsonl", "Copy of {}.jsonl", "backup.jsonl", "{}.jsonl.bak"])
def test_a_copy_counts_once_and_the_night_goes_on_from_its_end(night, home, name):
    night(*FIRST_WINS, "yes", "43")
    (path,) = saved(home)
    shutil.copy(path, path.with_name(name.format(path.stem)))
    assert wins(home) == {"Anna": 1}
    night("yes", "liar", "41", "yes", "31")
    (home / "order.json").unlink()
    assert night("yes").state["claim"] == 31
    assert wins(home) == {"Anna": 1, "Ben": 1}


def test_two_nights_that_went_alike_count_twice(night, home):
    night(*FIRST_WINS, "no")
    night(*FIRST_WINS, "no")
    assert wins(home) == {"Anna": 2}


def test_all_spellings_of_a_name_are_one_player(night, home):
    for name in ("Jürgen", "Juergen", unicodedata.normalize("NFD", "Jürgen"), "JÜRGEN"):
        night(*FIRST_WINS, "no", players=f"{name},Ben")
    assert wins(home) == {"Jürgen": 4}


@pytest.mark.parametrize(
    ("old", "new", "why", "left"),
    [
        (b'"value": 54', b'"value": 55', "damaged", {"Anna": 1, "Ben": 1}),
        (b'"dice": 41', b'"dice": 42', "damaged", {"Anna": 1}),
        (b'{"format"', b"\xff", "damaged", {"Anna": 1, "Ben": 1}),
        (b'"version": 4', b'"version": 5', "newer", {}),
    ],
)
def test_a_bad_file_costs_only_its_bad_part_is_named_and_returns(night, home, old, new, why, left):
    night(*FIRST_WINS, "yes", *SECOND_WINS, "no")
    (path,) = saved(home)
    path.write_bytes(bad := (whole := path.read_bytes()).replace(old, new))
    for told in (night("32").opening, run("league").stderr):
        assert why in told
        assert path.name in told
    assert (wins(home), path.read_bytes()) == (left, bad)
    path.write_bytes(whole)
    assert wins(home) == {"Anna": 1, "Ben": 1}


@pytest.mark.parametrize(
    "saving", [lambda text: text.replace(b"\n", b"\r\n"), lambda text: b"\xef\xbb\xbf" + text.rstrip()]
)
def test_a_file_that_an_editor_has_saved_is_whole(night, home, saving):
    night(*FIRST_WINS, "yes", "43")
    (path,) = saved(home)
    path.write_bytes(saving(path.read_bytes()))
    assert night("yes", "54").replies[0].said.startswith("There's an unfinished game")
    assert (night("yes").state["claim"], wins(home)) == (54, {"Anna": 1})


@pytest.mark.parametrize("version", ["version-1", "version-2"])
def test_released_files_count_as_a_replay_does_and_once(home, version):
    shutil.copytree(RELEASED.with_name(version) / "home", home)
    (path,) = saved(home)
    replayed = nights.read(home / "games")[0].replayed()[0].history.tally
    for name in (f"{path.stem} (1).jsonl", "backup.jsonl"):
        shutil.copy(path, path.with_name(name))
    path.rename(path.with_name(f"{path.name}.damaged"))  # as those releases set files aside
    assert standings(home).counts == replayed.counts != {}


def as_version_2(home, name, players, *steps):
    history = nights.Night(home, None).replayed()[0].history
    lines = [json.dumps({"format": "voice-mia game", "version": 2}).encode()]
    for step in (moves.Start(players, HouseRules(lives=1)), *steps):
        history = history.play(step)
        lines.append(records.encode(records.Record(((step,),), tally=history.tally)))
    (home / "games").mkdir(parents=True, exist_ok=True)
    (home / "games" / f"{name}-200000-abcdef.jsonl").write_bytes(b"\n".join((*lines, b"")))


def test_whoever_was_taken_out_of_the_league_in_version_2_stays_out(night, home):
    won = moves.Claim(43), moves.GiveUp(), moves.Start(("Anna", "Ben"), HouseRules(lives=1)), moves.Claim(31)
    as_version_2(home, "2026-12-01", ("Anna", "Ben"), *won)
    as_version_2(home, "2026-12-02", ("Cleo", "Dora"), *won[:2], moves.Forget("Anna"))
    assert wins(home) == {"Cleo": 1}
    night("yes", "I give up")
    assert wins(home) == {"Cleo": 1, "Anna": 1}
