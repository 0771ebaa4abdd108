"""Erasing a player."""

import re
import shutil
from contextlib import closing

import pytest

from tests.storage.test_league_files import standings
from tests.storage.test_saving import RELEASED, saved
from tests.support.program import fails, run
from tests.support.talking import Evening
from voice_mia.game.tally import Stat
from voice_mia.hosts.home_assistant.holder import Holder, HolderFile
from voice_mia.storage import erasure, files
from voice_mia.storage.keeper import Keeper

FORGET = ("Referee, forget Ben", "yes")


def holding(home, name="Ben"):
    found = (path for path in home.rglob("*") if path.is_file())
    return [path.name for path in found if re.search(rf"(?i)\b{name}\b".encode(), path.read_bytes())]


def figures(home):
    tally = standings(home)
    return {name: [tally.of(stat)[name] for stat in Stat] for name in tally.standings()}


@pytest.fixture
def others(night, home):
    """Ben is everywhere that a name can be. It gives the other players' figures."""
    night("54", "liar", "41", "43", "liar", "31", "no", rules="lives=1")
    night("Meier", "it's true", "the new rule is Ben's round is next", "43", rules="meier-makes-rule=on")
    night("Referee, save these rules as Ben's best", "43", "I give up", players="BEN,Dora")
    shutil.copy(saved(home)[0], home / "games" / "copy.jsonl")
    shutil.copy(home / "settings.json", home / "settings.json.damaged")
    HolderFile(home).write(Holder("kitchen", "en", ("Anna", "Ben"), 0.0))
    return {name: row for name, row in figures(home).items() if name.lower() != "ben"}


@pytest.mark.parametrize(
    ("players", "before", "then"),
    [
        ("Emil,Fritz", [], "Ben is erased. Emil starts."),
        ("Emil,Ben,Fritz", ["43"], "Ben is erased. Fritz starts."),
        ("Emil,Ben", ["43"], "Ben is erased. This game is called off. Emil. Who else?"),
        ("Anna,Ben,Cleo", [], "Ben is erased. There's an unfinished game with Anna and Cleo. Resume it?"),
        ("", [], "Ben is erased. Who's playing?"),
        ("", ["no"], "Ben is erased. Who's playing?"),
    ],
)
def test_his_name_is_in_no_file_and_the_others_keep_their_figures(night, home, others, players, before, then):
    evening = night(*before, *FORGET, players=players)
    assert evening.replies[-2].said.endswith("That can't be undone.")
    assert evening.last.said == then
    assert (holding(home), figures(home)) == ([], others)


@pytest.mark.parametrize("words", ["forget Ben", "erase Ben", "delete Ben from the league"])
def test_asked_who_is_playing_it_needs_no_wake_word_to_forget(night, home, others, words):
    assert night("no", words, "yes", players="").last.said == "Ben is erased. Who's playing?"
    assert holding(home) == []


def test_nothing_is_erased_without_a_yes(night, home, others):
    before = holding(home)
    night("Referee, forget Ben", "no", "Referee, forget Ben", "43", "yes", players="Emil,Fritz")
    assert holding(home) == before != []


def test_he_stays_gone_through_undo_and_a_restart(night, home, others):
    evening = night(
        "43", "I give up", *FORGET, "undo", "why did we lose that", "54", players="Emil,Ben,Fritz"
    )
    assert evening.replies[-3].said.startswith("There's nothing to undo.")
    assert "Somebody gives up" in evening.replies[-2].said
    assert list(night("yes", players="").state["lives"]) == ["Emil", "Fritz"]
    assert list(night("yes", "undo", players="Anna,Cleo").state["lives"]) == ["Anna", "Cleo"]
    assert holding(home) == []


def test_on_the_command_line(home, others):
    assert run("forget", "Ben", typed="n\n").returncode == 1
    assert holding(home)
    done = run("forget", "ben", typed="y\n")
    assert ("can't be undone" in done.stdout, done.returncode) == (True, 0)
    assert (holding(home), figures(home)) == ([], others)
    assert "Nothing is saved about 'Ben'" in fails("forget", "Ben", "--yes")


@pytest.mark.parametrize(("version", "name"), [("version-1", "Juergen"), ("version-2", "Ben")])
def test_in_released_files(home, version, name):
    shutil.copytree(RELEASED.with_name(version) / "home", home)
    before = {each: row for each, row in figures(home).items() if each not in ("Jürgen", name)}
    assert run("forget", name, "--yes").returncode == 0
    assert (holding(home, "J(ü|.u00fc)rgen" if name == "Juergen" else name), figures(home)) == ([], before)


def test_a_name_within_another_stays(night, home):
    night("43", "I give up", "43", "I give up", players="Ben,Big Ben,Bena")
    night(*FORGET, players="Emil,Fritz")
    assert list(figures(home)) == ["Bena", "Big Ben"]


def test_in_damaged_and_torn_lines(night, home):
    night("43", "I give up", "43", "I give up")
    (path,) = saved(home)
    path.write_bytes(path.read_bytes().replace(b'"Ben", "Cleo"', b'"Ben, "Cleo"') + b'{"edits": [["Ben')
    night(*FORGET, players="Emil,Fritz")
    assert (holding(home), list(figures(home))) == ([], ["Cleo"])


def test_a_newer_file_is_left_whole_and_the_table_is_told(night, home):
    night("43", "I give up")
    (path,) = saved(home)
    path.write_bytes(newer := path.read_bytes().replace(b'"version": 4', b'"version": 5'))
    assert f"except from what I can't read: {path.name}" in night(*FORGET, players="Emil,Fritz").last.said
    assert path.read_bytes() == newer


def test_not_while_another_instance_would_write_the_name_again(night, home):
    with closing(Keeper(home)) as keeper:
        Evening(keeper=keeper).say("43")
        assert night(*FORGET, players="Emil,Fritz").last.said.startswith(
            "I can't erase Ben while another game"
        )
        assert "is running" in fails("forget", "Ben", "--yes")


@pytest.mark.parametrize("writes", range(6))
def test_a_kill_in_the_middle_loses_no_game(home, others, monkeypatch, writes):
    allowed, write_whole = iter(range(writes)), files.write_whole

    def until_killed(path, data):
        if next(allowed, None) is None:
            path.with_name(f".{path.name}.1.partial").write_bytes(path.read_bytes()[:-9])
            raise SystemExit
        write_whole(path, data)

    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(files, "write_whole", until_killed)
        erasure.erase(home, erasure.eraser_of("Ben"))
    assert others.items() <= figures(home).items()
    assert run("forget", "Ben", "--yes").returncode == 0
    assert (holding(home), figures(home)) == ([], others)
