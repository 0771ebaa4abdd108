"""What holds of every game, however the referee weighs its accounts."""

import tempfile
from contextlib import closing
from pathlib import Path
from random import Random

from hypothesis import given, settings
from hypothesis import strategies as st

from material import games
from material.sayings import Sayings
from tests.game.test_properties import house_rules
from tests.support.talking import Evening
from voice_mia.game import dice, moves
from voice_mia.game.history import History
from voice_mia.game.play import apply, legal_claims
from voice_mia.game.state import Illegal, Phase
from voice_mia.storage.keeper import Keeper

PLAIN = {
    "en": (
        "I doubt it",
        "it's true",
        "she lied",
        "I give up",
        "pass it on",
        "back to you",
        "I'll show it",
        "same",
    ),
    "de": (
        "glaub ich nicht",
        "stimmt",
        "erwischt",
        "ich geb auf",
        "ich geb weiter",
        "zurück zu dir",
        "ich zeig's",
        "das gleiche",
    ),
}
WORDLESS = (
    moves.Doubt(),
    moves.Verdict(True),
    moves.Verdict(False),
    moves.GiveUp(),
    moves.PassOn(),
    moves.HandBack(),
    moves.ShowIt(),
)
NAMES = ("Anna", "Ben", "Cleo", "David", "Emil", "Fritz")


def flags(rules):
    return " ".join(map("=".join, rules.settings().items()))


def a_legal_move(state, random):
    legal = legal_claims(state)
    claims = [moves.Claim(random.choice(some)) for some in (legal, legal[:3], legal[:3]) * 2 if some]
    for move in sorted(
        (*claims, *WORDLESS, moves.Reveal(random.choice(dice.VALUES))), key=lambda _: random.random()
    ):
        try:
            apply(state, move)
        except Illegal:
            continue
        return move
    raise AssertionError(state)


@settings(max_examples=150)
@given(house_rules, st.sampled_from(["en", "de"]), st.integers(2, 6), st.booleans(), st.integers(0, 9999))
def test_a_game_in_plain_phrases_is_just_that_game(rules, language, seats, named, seed):
    """No question and no change of mind, with or without the speakers' names."""
    evening, random = Evening(",".join(NAMES[:seats]), flags(rules), language), Random(seed)
    game, sayings = History().play(moves.Start(NAMES[:seats], rules)), Sayings(language, random)
    for _ in range(40):
        state = game.state
        if state.over:
            break
        move = a_legal_move(state, random)
        if move in WORDLESS:
            words = PLAIN[language][WORDLESS.index(move)]
        elif isinstance(move, moves.Claim) and state.standing and state.standing.value == move.value:
            words = PLAIN[language][-1] if rules.equal_claims else None
        else:
            words = sayings.move(move, state)
        if words is None:  # a counter Meier
            words = "counter Meier" if language == "en" else "Kontra Meier"
        game, said = game.play(move), evening.say(f"{state.turn}: {words}" if named else words)
        assert evening.last.understood.decision == "act", (words, said)
        assert not said.startswith(("Correction", "Korrektur")), (words, said)
        assert evening.last.state == game.state, (words, said)


REPAIRS = ["undo", "no, 54", "I said 61", "that was Ben", "nobody doubted", "yes", "yes", "no", "Ben", "Anna"]
REPAIRS += [
    "Referee, you missed Ben",
    "Referee, you missed Robo",
    "Referee, you missed a doubt",
    "Anna doubts it",
]
REPAIRS += [
    "Referee, that penalty belongs to Anna",
    "Referee, that penalty belongs to Robo",
    "I believe Anna, 64",
]
REPAIRS += [
    "Referee, it's Anna's turn",
    "Referee, it's Robo's turn",
    "Referee, go back three moves",
    "rematch",
]
CALLS = [
    "31",
    "32",
    "43",
    "53",
    "61",
    "65",
    "double fours",
    "Meier",
    "liar",
    "it's true",
    "he lied",
    "I give up",
]


def calls_by_the_computer(history):
    """Whether each was its own."""
    for step in history.steps():
        state = step.earlier.state
        for move in step.moves:
            if (
                isinstance(move, moves.Claim | moves.Doubt | moves.GiveUp)
                and state.turn == "Robo"
                and not getattr(move, "name", None)
            ):
                yield isinstance(step.moves[0], moves.Automatic)
            state = apply(state, move)[0]


@settings(max_examples=80)
@given(
    house_rules,
    st.sampled_from(["Anna,Robo", "Anna,Ben,Robo", "Anna,Robo,Ben,Cleo", "Anna,Ben,Cleo"]),
    st.integers(0, 9999),
)
def test_any_conversation_is_saved_as_it_was_announced(rules, players, seed):
    random, computers = Random(seed), ("Robo",) * ("Robo" in players)
    banter = [row.words for row in random.choice(games.written("en")).rows]
    with tempfile.TemporaryDirectory() as home:
        announced = None
        for _ in range(3):
            with closing(Keeper(Path(home))) as keeper:
                evening = Evening(players, flags(rules), keeper=keeper, computers=computers, seed=seed)
                if evening.state["phase"] == "setup":
                    evening.say("yes")
                    assert evening.table.conversation.history == announced
                else:
                    assert announced is None or announced.state.over or announced.length == 1
                for _ in range(25):
                    before, words = (
                        evening.state,
                        random.choice(random.choice((CALLS, CALLS, REPAIRS, banter))),
                    )
                    if random.random() < 0.3:
                        evening.mumble({words: random.random()}, evening.now + random.uniform(0, 8))
                    else:
                        evening.say(
                            random.choice(("", "", "guest: ", *(f"{name}: " for name in players.split(","))))
                            + words
                        )
                    assert evening.state == before or evening.last.said, words
                    assert 0 <= evening.last.certainty <= 1
                announced = evening.table.conversation.history
                assert all(calls_by_the_computer(announced))
                assert announced.state.turn != "Robo" or announced.state.phase is not Phase.CLAIM
