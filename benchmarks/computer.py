"""How the computer player fares against simple players and one who knows its play, and how long it thinks."""

import time
from collections.abc import Iterator, Sequence
from itertools import cycle, islice, product
from random import Random
from statistics import mean, median

import click

from benchmarks.best_response import endless, in_games, real_play
from benchmarks.matchup import expected
from benchmarks.opponents import MEMORY, Computer, Expert, Night, Player, Simple
from benchmarks.tables import Row, ms, percent, show
from voice_mia.game import dice, moves
from voice_mia.game.house_rules import PRESETS, HouseRules
from voice_mia.game.play import apply
from voice_mia.strategy import player
from voice_mia.strategy.player import Knowledge, Skill

SIMPLE = {
    "always doubts": Simple(31),
    "doubts from 52": Simple(52),
    "doubts from 62": Simple(62),
    "doubts from 62, bluffs up to four higher": Simple(62, bluff=4),
    "doubts from 44": Simple(44),
    "never doubts": Simple(dice.MEIER),
}
RULES = {name: PRESETS[name] for name in ("classic", "schummelmax", "english", "danish")} | {
    "bee and social at any time": HouseRules(bee=True, social=True, specials="any-time"),
    "covered Meier, costs times three": HouseRules(meier="covered", meier_costs=3),
}
DECOYS = (Simple(dice.MEIER), Simple(31), Simple(62))
LESSON = 50  # rounds for which a hustler keeps to one way of playing


def strengths(rounds: int, seed: int) -> Iterator[Row]:
    """Rounds lost by easy, normal and best."""
    for name, simple in SIMPLE.items():
        lost = {f"lost by {each}": f"{expected(each, simple, rounds, seed).lost:.1%}" for each in Skill}
        yield {"opponent": name, **lost}


def folding(rounds: int, seed: int) -> Iterator[Row]:
    """How often it gives up, as a share of its turns that face a claim, and of all rounds."""
    for name, simple in SIMPLE.items():
        row = {"opponent": name}
        for each in Skill:
            _, _, gave_up, faced = expected(each, simple, rounds, seed)
            row[f"{each}: turns / rounds"] = f"{percent(gave_up, faced)} / {gave_up:.1%}"
        yield row


def known(rounds: int, seed: int) -> Iterator[Row]:
    """Rounds won by an exact best response to what it really does, after watching a simple player."""
    for name, teacher in {"nobody": None, **SIMPLE}.items():
        row = {"it has watched": name}
        for each in Skill:
            seen = Night([Computer(each), teacher], seed).after(rounds).seen if teacher else ()
            play, last_life = real_play(each, seen), real_play(each, seen, last_life=True)
            row[f"{each}: endless / three lives"] = (
                f"{endless(play).answering:.1%} / {in_games(play, last_life):.1%}"
            )
        yield row


def hustle(strength: Skill, decoys: Sequence[Simple], seed: int) -> Iterator[float]:
    """What an expert can win, before each of their rounds. They take turns with the decoys."""
    computer = Computer(strength)
    expert = Expert(computer)
    night = Night([computer, expert], seed)
    roles: list[Player] = [role for decoy in decoys for role in (decoy, expert)] or [expert]
    for knowledge, role in zip(night.rounds(), cycle(role for role in roles for _ in range(LESSON))):
        night.players[1] = role
        if role is expert:
            yield endless(computer.plan(knowledge)).answering


def hustled(rounds: int, seed: int) -> Iterator[Row]:
    """Rounds won by an expert, and by a hustler who is one only now and then."""
    for each, decoys in product((Skill.NORMAL, Skill.BEST), ((), DECOYS)):
        shares = list(islice(hustle(each, decoys, seed), rounds))
        yield {
            "strength": each,
            "opponent": "hustler" if decoys else "expert",
            "rounds won": f"{mean(shares):.1%}",
            "against its weakest play": f"{max(shares):.1%}",
        }


def rules(rounds: int, seed: int) -> Iterator[Row]:
    """Best against one player who doubts from 62, under house rules."""
    for name, house_rules in RULES.items():
        _, points, gave_up, _ = expected(Skill.BEST, Simple(62), rounds, seed, house_rules)
        yield {
            "rules": name,
            "lead after 100 rounds": f"{100 * points:.1f}",
            "rounds given up": f"{gave_up:.1%}",
        }


def tables(rounds: int, seed: int) -> Iterator[Row]:
    """Best against three players who doubt from 62."""
    for name, house_rules in RULES.items():
        night = Night([Computer(), *[Simple(62)] * 3], seed, house_rules)
        paid = night.share_paid(rounds)
        yield {"rules": name, "paid": f"{paid:.1%}", "rounds given up": percent(night.gave_up, rounds)}


def speed(rounds: int, seed: int) -> Iterator[Row]:
    """Processor time for the first decision under new rules, and for later ones with a full memory."""
    widest = HouseRules(meier="covered", counter_meier=True, hamburger=True, meier_pays="all")
    for name, house_rules in (
        ("base", HouseRules(stakes="points")),
        ("counter Meier with Hamburger", widest),
    ):
        for seats in (2, 6, 20):
            night = Night([Simple(62)] * seats, seed, house_rules)
            state = next(table.state for table in night.rounds() if len(night.seen) == MEMORY)
            claimed, events = apply(state, moves.Claim(54))
            times = []
            for forgotten in range(101):  # a different past each time, so that no answer is cached
                knowledge = Knowledge(
                    claimed, (*islice(night.seen, MEMORY - forgotten), (state, tuple(events)))
                )
                start = time.process_time()
                player.respond(knowledge, Skill.BEST, Random(seed))
                times.append(time.process_time() - start)
            first, *later = times
            figures = {"first decision": first, "later ones: median": median(later), "slowest": max(later)}
            yield {"rules": name, "seats": seats, **{title: ms(each) for title, each in figures.items()}}


PARTS = {part.__name__: part for part in (speed, strengths, folding, known, hustled, rules, tables)}


@click.command(help=__doc__)
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
@click.option("--rounds", default=100, type=click.IntRange(1))
@click.option("--seed", default=1000)
def main(parts: tuple[str, ...], rounds: int, seed: int) -> None:
    for part in parts or PARTS:
        show(PARTS[part](rounds, seed))


if __name__ == "__main__":
    main()
