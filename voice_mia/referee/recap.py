"""The few words after a game."""

from collections import Counter

from voice_mia.game import dice
from voice_mia.game.events import Revealed
from voice_mia.game.history import History
from voice_mia.game.state import State
from voice_mia.messages.lines import Line, line


def recap(history: History) -> list[Line]:
    rules = history.state.rules
    events = [event for step in history.this_game() for event in step.events]
    lies = [event for event in events if isinstance(event, Revealed) and not event.true]

    def boldness(lie: Revealed) -> tuple[int, int]:
        claimed = dice.rank(lie.claim, rules)
        # Where only a verdict was given, the dice are taken to lie halfway down.
        return claimed - (dice.rank(lie.dice, rules) if lie.dice else claimed // 2), claimed

    lines = []
    if lies:
        lie = max(lies, key=boldness)
        key = "boldest_bluff" if lie.dice else "boldest_bluff_unseen"
        lines.append(line(key, name=lie.claimant, value=lie.claim, dice=lie.dice))
    if catches := Counter(lie.doubter for lie in lies if lie.doubter):
        most = max(catches.values())
        lines.append(
            line("best_detector", names=[name for name in catches if catches[name] == most], count=most)
        )
    return lines + wins(history.state)


def wins(state: State) -> list[Line]:
    counts = [
        line("win_count", name=name, count=count) for name, count in Counter(state.winners).most_common()
    ]
    return [line("wins", counts=counts)] if counts else []
