from random import Random

from hypothesis import example, given, settings
from hypothesis import strategies as st

from tests.game.test_properties import house_rules, legal
from voice_mia.game import dice, moves
from voice_mia.game.house_rules import HouseRules
from voice_mia.game.play import apply, legal_claims
from voice_mia.game.state import Phase, State
from voice_mia.strategy.player import Knowledge, Skill, advice, claim, respond


@settings(max_examples=20)
@example(HouseRules(lives=1, meier="covered", counter_meier=True, hand_back=True), 20, 0)
@example(HouseRules(bee=True, reverse_on_32=True, specials="any-time", meier_costs=3, rounds=9), 2, 0)
@example(HouseRules(social=True, specials="any-time", meier="covered", hand_back=True, meier_costs=2), 3, 0)
@given(house_rules, st.sampled_from([2, 2, 3, 4]), st.integers(0, 999))
def test_games_among_computers_and_an_erratic_person_are_legal_and_end(rules, players, seed):
    random = Random(seed)
    rules = rules.having({"ending": "first-out"}) if rules.ending == "never" else rules
    seats = {"Anna": None} | {f"Robot {n}": random.choice(list(Skill)) for n in range(1, players)}
    state, _ = apply(State(rules), moves.Start(tuple(seats), rules))
    seen, cup = [], None
    while not state.over:
        assert len(seen) < 500
        knowledge, strength = Knowledge(state, tuple(seen)), seats[state.turn]
        handed_back = state.standing and state.standing.handed_back_by
        if state.phase is Phase.REVEAL:
            move = moves.Reveal(cup)
        elif strength is None:
            assert advice(knowledge).bluff in (None, *legal_claims(state))
            answers = (moves.Doubt(), moves.GiveUp(), moves.PassOn(), moves.HandBack(), moves.ShowIt())
            move = random.choice(legal(state, [*answers, *map(moves.Claim, legal_claims(state)[:3])]))
            cup = random.choice(dice.VALUES) if isinstance(move, moves.Claim) else cup
        elif handed_back:
            move = claim(knowledge, cup, strength, random)
        elif not (move := state.standing and respond(knowledge, strength, random)):
            cup = random.choice(dice.VALUES)
            move = claim(knowledge, cup, strength, random)
        after, events = apply(state, move)  # raises if the move is illegal
        seen.append((state, tuple(events)))
        state = after
