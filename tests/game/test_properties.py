from contextlib import suppress

from hypothesis import given
from hypothesis import strategies as st

from voice_mia.game import dice, moves
from voice_mia.game.history import History
from voice_mia.game.house_rules import CONFLICTS, NEEDS, VALUES, Conflict, HouseRules, change
from voice_mia.game.play import apply, legal_claims
from voice_mia.game.state import Illegal
from voice_mia.game.tally import Stat

NAMES = ("Anna", "Ben", "Cleo", "David")


def one_by_one(settings):
    rules = HouseRules()
    for key, value in settings:
        with suppress(Conflict):
            rules = change(rules, {key: value})
    return rules


SETTINGS = [(key, value) for key, values in VALUES.items() for value in list(values)[:4]]
house_rules = st.lists(st.sampled_from(SETTINGS), max_size=40).map(one_by_one)

PLAY = [
    *map(moves.Claim, dice.VALUES),
    *map(moves.Reveal, dice.VALUES),
    *(moves.Doubt(), moves.GiveUp(), moves.PassOn(), moves.HandBack(), moves.ShowIt()) * 3,
    *(moves.Verdict(True), moves.Verdict(False)),
    *map(moves.Doubt, NAMES),
]
AROUND_PLAY = [
    *(
        kind(name)
        for kind in (moves.Leave, moves.SitOut, moves.ComeBack, moves.Refund, moves.SetTurn)
        for name in NAMES
    ),
    *(moves.Charge(name, "overruled") for name in NAMES),
    moves.ChargeTogether(NAMES[:2]),
    *(
        moves.Join("Emil", "Anna"),
        moves.Swap("Anna", "Ben"),
        moves.RestartRound(),
        moves.Riedo(),
        moves.LowClaim(),
    ),
    *(moves.Slip(), moves.ChangeRules(HouseRules(lives=1)), moves.ChangeRules(HouseRules(ending="never"))),
    *(moves.LastRound(), moves.Stop(), moves.PlayOff(), moves.Draw(), moves.Reseat(NAMES[::-1])),
    *(moves.Terms("Ben", lives=5), moves.Terms("Anna", times=2), moves.Rename("Cleo", "Charlie")),
    *(
        moves.PutOff(move, "round")
        for move in (moves.Leave("Ben"), moves.SitOut("Anna"), moves.SetTurn("Cleo"), moves.LastRound())
    ),
]


def legal(state, candidates):
    found = []
    for move in candidates:
        with suppress(Illegal):
            apply(state, move)
            found.append(move)
    return found


@st.composite
def games(draw):
    history = History().play(moves.Start(NAMES[: draw(st.integers(2, 4))], draw(house_rules)))
    for around, pick in draw(
        st.lists(st.tuples(st.integers(0, 5), st.integers(0, 999)), min_size=15, max_size=60)
    ):
        if options := legal(history.state, PLAY if around and not history.state.over else AROUND_PLAY):
            history = history.play(options[pick % len(options)])
    return history


@given(house_rules)
def test_changes_keep_the_rules_legal(rules):
    assert all(rules.has(need) for setting, need in NEEDS.items() if rules.has(setting))
    assert not any(rules.has(one) and rules.has(other) for one, other in CONFLICTS)


@given(house_rules)
def test_the_ranking_is_a_total_order_of_21_values(rules):
    assert sorted(dice.ranking(rules)) == sorted(
        {dice.value_of(a, b) for a in range(1, 7) for b in range(1, 7)}
    )
    assert [dice.rank(value, rules) for value in dice.ranking(rules)] == list(range(21))


def test_the_base_ranking():
    assert (
        " ".join(map(str, dice.ranking(HouseRules())))
        == "31 32 41 42 43 51 52 53 54 61 62 63 64 65 11 22 33 44 55 66 21"
    )


@given(games())
def test_the_player_on_turn_is_in_and_has_a_move(history):
    for step in history.steps():
        if not step.state.over:
            assert step.state.turn in step.state.playing
            options = legal(step.state, PLAY)
            assert options
            assert {move.value for move in options if isinstance(move, moves.Claim)} == set(
                legal_claims(step.state)
            )


@given(games())
def test_only_a_game_that_is_over_has_a_winner_and_the_league_counts_it_once(history):
    for step in history.steps():
        state = step.state
        assert not (state.winner and state.tied) and (state.over or not (state.winner or state.tied))
        assert sum(step.tally.of(Stat.WINS).values()) == bool(state.winner)


@given(games())
def test_replaying_the_moves_gives_the_same_state(history):
    assert History().edited(history.edits_since(History())).state == history.state


@given(games())
def test_undo_restores_the_previous_state(history):
    played = history.edits_since(History())
    while history.undo() is not history:
        history = history.undo()
        played.pop()
        assert history.state == History().edited(played).state
    assert len(played) == 1
