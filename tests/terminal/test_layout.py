import re
import tomllib
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len

from tests.support.talking import Evening
from voice_mia import paths
from voice_mia.language.grammar import languages
from voice_mia.messages.readings import Decision
from voice_mia.table import Understood
from voice_mia.terminal.layout import board, examples
from voice_mia.terminal.lettering import big, short_names

SIZES = [(40, 11), (40, 12), (80, 24), (200, 60)]  # typing takes one row
LONG = [f"{letter * 3}[b]{{0}}:x:{'w' * 12}" for letter in "ABCDEFGHIJKLMNOPQRST"]
WIDE = [chr(0x4E00 + n) + "田" * 23 for n in range(20)]


def talk(text):
    return Understood(text, None, Decision.IGNORE)


def shown(reply, width, height, heard=None):
    drawn = board(reply, heard, reply.said, 5, width, height).plain
    assert [cell_len(row) for row in drawn.split("\n")] == [width] * height
    return drawn


def has_big(text, drawn):
    return any(
        rows and all(row in drawn for row in rows) for rows in (big(text, 200, n) for n in range(5, 60, 5))
    )


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("names", [LONG, WIDE], ids=["long", "wide"])
@pytest.mark.parametrize(("language", "claim"), [("en", "fifty-four"), ("de", "vierundfünfzig")])
def test_the_turn_the_claim_and_every_player_are_in_view(size, names, language, claim):
    for count in (2, 3, 7, 13, 20):
        evening = Evening(",".join(names[:count]), language=language)
        evening.say("54")
        drawn = shown(evening.last, *size, talk("chat " * 99))
        above, _, below = drawn.partition(f": {claim} (")
        assert names[1].upper()[:12] in above
        assert all(name[:1] in below.partition("\n")[2] for name in names[:count])
        assert below.count("3♥") + below.count("♥ ♥ ♥") == count
        assert re.search(r"chat.*… \((ignored|übergangen)\)", below)


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("rules", ["lives=1", "ending=never", "say-once=on"])
def test_every_phase_fits(size, rules):
    evening = Evening("", rules)
    evening.say("Anna", "and Ben", "yes", "no", "54", "referee, pause", "referee, resume", "liar", "43")
    assert {reply.phase for reply in evening.replies} >= {"setup", "claim", "paused", "reveal"}
    assert evening.state["paid"] == {"Anna": 1, "Ben": 0}
    for reply in evening.replies:
        drawn = shown(reply, *size)
        assert all(name in drawn or has_big(name, drawn) for name in reply.state.names)
        assert "Heard" in drawn
        assert rules != "ending=never" or "♥" not in drawn


@given(st.lists(st.text(min_size=1, max_size=24), max_size=20), st.integers(1, 250), st.integers(1, 70))
def test_nothing_overflows_any_screen(names, width, height):
    reply = Evening().last
    seats = tuple(replace(reply.state.seats[0], name=name, lives=n) for n, name in enumerate(names))
    state = replace(reply.state, seats=seats, turn="".join(names[:1]))
    rows = board(replace(reply, state=state), talk("".join(names)), " ".join(names), 9, width, height).plain
    assert len(rows.split("\n")) == height
    assert max(map(cell_len, rows.split("\n"))) <= width
    assert "\x1b" not in rows


@pytest.mark.parametrize(("size", "mark"), [((80, 24), "─ computer ─"), ((40, 11), "¤Robo")])
def test_computer_players_are_marked(size, mark):
    drawn = shown(Evening("Anna,Ben,Robo", computers=("Robo",)).last, *size)
    assert drawn.count("computer") + drawn.count("¤") == drawn.count(mark) == 1


def test_a_large_terminal_is_filled():
    evening = Evening()
    evening.say("54")
    drawn = shown(evening.last, 200, 60)
    assert sum(bool(row.strip()) for row in drawn.split("\n")) >= 50
    assert all(has_big(text, drawn) for text in ("Anna", "Ben", "Cleo", "54"))


@pytest.mark.parametrize("size", SIZES)
def test_a_claim_said_once_leaves_no_trace(size):
    def after(claim):
        evening = Evening(rules="say-once=on")
        evening.say(claim)
        return shown(evening.last, *size, talk(f"she said {claim}"))

    assert after("54") == after("62")
    assert "To beat: ? (Anna)" in after("54")
    assert "(ignored)" in after("54")


@pytest.mark.parametrize(
    "names",
    [
        ["Christian", "Christina", "Christoph", "Chris"],
        [f"Player number {n}" for n in range(1, 21)],
        ["Maximilian A von Berg", "Maximilian B von Berg"],
        ["山田山田太郎", "山田山田花子"],
    ],
)
def test_shortened_names_can_be_told_apart(names):
    short = short_names(names, 6)
    assert len(set(short)) == len(names)
    assert max(map(cell_len, short)) <= 6


def test_a_long_reply_is_shown_page_by_page():
    reply, words = Evening(",".join(LONG)).last, [f"word{n}" for n in range(40)]
    pages = [board(reply, None, " ".join(words), None, 40, 11, page=n).plain for n in range(9)]
    assert set(words) <= set(" ".join(pages).split())
    assert all(page.count("3♥") == 20 for page in pages)


@pytest.mark.parametrize(
    ("language", "steps"),
    [
        ("en", ["Ben", "and Dora", "yes", "five lives"]),
        ("de", ["Ben", "und Dora", "ja", "fünf Leben"]),
        ("en", ["Dora"]),
        ("de", ["Dora"]),
    ],
)
def test_each_example_is_shown_and_works_at_its_step(language, steps):
    def at(step):
        evening = Evening("", language=language)
        evening.say(*steps[:step])
        return evening

    for step in range(len(steps) + 1):
        before = at(step)
        assert examples(before.last)
        for example in examples(before.last):
            assert all(example in " ".join(shown(before.last, *size).split()) for size in SIZES)
            after = at(step)
            after.say(example)
            if step < 2:
                assert list(after.state["lives"]) == steps[:step] + re.findall(r"[A-Z]\w+", example)
            else:
                assert list(after.state["lives"]) == ["Ben", "Dora"]
                assert after.lives == [6, 6] or after.last.phase == "claim"


def test_there_is_no_example_during_a_game():
    assert "Try" not in shown(Evening().last, 80, 24)


@pytest.mark.parametrize("language", languages())
def test_every_language_has_every_label(language):
    def keys(code):
        tables = tomllib.loads((paths.GRAMMARS / code / "board.toml").read_text(encoding="utf-8"))
        return {title: set(table) for title, table in tables.items()}

    assert keys(language) == keys("en")
