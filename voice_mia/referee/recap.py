"""The few words before a night, after a game, and at the end."""

from collections import Counter

from voice_mia.game import dice, rounds
from voice_mia.game.events import Paid, Revealed
from voice_mia.game.history import History
from voice_mia.game.state import State, is_erased
from voice_mia.game.tally import Stat, Tally
from voice_mia.messages.lines import Line, line
from voice_mia.referee import announcing
from voice_mia.spelling import identity

MOST_NAMED = 4  # in a list of wins


def greeting(league: Tally, players: tuple[str, ...]) -> list[Line]:
    here = set(map(identity, players))
    counts = win_counts(
        Counter({name: n for name, n in league.of(Stat.WINS).items() if identity(name) in here})
    )
    return [line("welcome_back", counts=counts)] if counts else []


def recap(history: History) -> list[Line]:
    state = history.state
    return [] if state.practice else [*_forfeit(history), *_awards(history), *(_series(state) or wins(state))]


def farewell(history: History) -> list[Line]:
    """The night's result."""
    state = history.state
    unfinished = not state.over and any(seat.paid for seat in state.seats)
    return [*(announcing.scores(state) if unfinished else ()), *highlights(history)]


def highlights(history: History) -> list[Line]:
    return [*wins(history.state), *_awards(history, whole_night=True)]


def result(history: History) -> list[Line]:
    """Of a game that ends with the night."""
    state = history.state
    won = line("won", name=state.winner) if state.winner else line("drawn")
    return [*announcing.scores(state), won, *_forfeit(history)]


def losers(history: History) -> list[str]:
    """The first to go out, or else whoever stands last. Where all stand alike, nobody does."""
    state = history.state
    still_out = {seat.name for seat in (*state.seats, *state.departed) if seat.out}
    events = [event for _, events in history.told() for event in reversed(events)]
    for paid in (event for event in reversed(events) if isinstance(event, Paid)):
        if names := [name for name in paid.out if name in still_out]:
            return names
    worst = min(rounds.merit(state, seat) for seat in state.seats)
    last = [seat.name for seat in state.seats if rounds.merit(state, seat) == worst]
    return last if len(last) < len(state.seats) else []


def _forfeit(history: History) -> list[Line]:
    text = history.state.rules.own_words.get("forfeit")
    names = losers(history) if text else []
    return [Line("forfeit", {"names": names, "text": text}, vital=True)] if names else []


def _awards(history: History, whole_night: bool = False) -> list[Line]:
    state = history.state
    events = [
        event for step, events in history.told(whole_night) if not step.state.practice for event in events
    ]
    lies = [event for event in events if isinstance(event, Revealed) and not event.true]

    def boldness(lie: Revealed) -> tuple[int, int]:
        claimed = dice.rank(lie.claim, state.rules)
        # Where only a verdict was given, the dice are taken to lie halfway down.
        return claimed - (dice.rank(lie.dice, state.rules) if lie.dice else claimed // 2), claimed

    def special(names: list[str]) -> bool:
        """A title that most of the table shares is worth telling only as the last word."""
        most = MOST_NAMED if whole_night or state.called else 0
        return 0 < len(set(names)) <= max(most, len(state.seats) // 2)

    lines = []
    record = max(map(boldness, lies), default=None)
    boldest = [lie for lie in lies if boldness(lie) == record]
    if special([lie.claimant for lie in boldest]):
        lie = boldest[0]
        key = "boldest_bluff" if lie.dice else "boldest_bluff_unseen"
        lines.append(line(key, name=lie.claimant, value=lie.claim, dice=lie.dice))
    catches = Counter(lie.doubter for lie in reversed(lies) if lie.doubter)
    most = max(catches.values(), default=0)
    if special(best := [name for name in catches if catches[name] == most]):
        lines.append(line("best_detector", names=best, count=most))
    return lines


def _series(state: State) -> list[Line]:
    if not state.series:
        return []
    counts = win_counts(Counter(state.series))
    return [
        line(
            "series_won" if state.series_winner else "series_stands",
            name=state.series_winner,
            count=state.best_of,
            counts=counts,
        )
    ]


def win_counts(wins: Counter[str]) -> list[Line]:
    named = [(name, count) for name, count in wins.most_common() if not is_erased(name)]
    return [line("win_count", name=name, count=count) for name, count in named[:MOST_NAMED]]


def wins(state: State) -> list[Line]:
    counts = win_counts(Counter(state.winners))
    return [line("wins", counts=counts)] if counts else []
