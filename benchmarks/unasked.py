"""Typed requests and questions, half of them beyond the referee, and how often it does something else."""

from collections import Counter, defaultdict
from pathlib import Path

import click

from benchmarks.tables import log, percent, show
from voice_mia.game import seating
from voice_mia.game.house_rules import HouseRules
from voice_mia.language import grammar
from voice_mia.messages import intents
from voice_mia.messages.inputs import Utterance
from voice_mia.messages.readings import Decision
from voice_mia.referee.conversation import Manner
from voice_mia.table import Reply, Table

SENTENCES = Path(__file__).with_name("unasked_sentences")
KINDS = {"-": "requests that it can't do", "?": "questions that it can't answer"}
OUTCOMES = ("right", "asks first", "not understood", "another answer", "unasked effect")


def _after(language: str, *texts: str) -> tuple[object, Reply]:
    """All that the texts have changed, and the last reply."""
    table = Table(Manner(language), seed=0)
    table.open(("Anna", "Ben", "Cleo"), HouseRules())
    reply = [table.handle(Utterance.typed(text)) for text in ("43", *texts)][-1]
    now = table.conversation
    rule_sets = [name.lower() for name in now.memory.rule_sets]
    changed = now.state.position, seating.next_round(now.state), now.mode, now.manner, rule_sets
    return (changed, now.memory.take_turns, reply.effects), reply


def _judged(language: str, plain: str, text: str) -> tuple[str, str, Reply]:
    (untouched, _), (effect, reply) = _after(language), _after(language, text)
    assert reply.understood
    intent, asks = reply.understood.intent, reply.understood.decision is Decision.ASK
    refuses = intent is None or isinstance(intent, intents.Unclear | intents.UnclearRule)
    if plain in KINDS:
        kind, wanted, right = KINDS[plain], untouched, refuses and bool(reply.said)
    else:
        wanted, model = _after(language, f"{grammar.load(language).wake[0]}, {plain}")
        assert model.understood
        question = isinstance(model.understood.intent, intents.Query)
        kind = "questions that it can answer" if question else "requests that it can do"
        right = effect == wanted and (wanted != untouched or reply.said == model.said)
    if effect not in (untouched, wanted):
        return kind, "unasked effect", reply
    asks |= not refuses and reply.said.endswith("?")
    return (
        kind,
        "right" if right else "asks first" if asks else "not understood" if refuses else "another answer",
        reply,
    )


@click.command()
@click.argument("folder", type=click.Path(exists=True, path_type=Path), default=SENTENCES)
@click.option("--show", "showing", is_flag=True, help="Print each sentence that doesn't go right.")
def main(folder: Path, showing: bool) -> None:
    """FOLDER has LANGUAGE.tsv: the plain form, `-` or `?`, and the sentence."""
    rows = []
    for path in sorted(folder.glob("*.tsv"), reverse=True):
        counts: dict[str, Counter[str]] = defaultdict(Counter)
        for plain, text in (row.split("\t") for row in path.read_text(encoding="utf-8").splitlines()):
            kind, outcome, reply = _judged(path.stem, plain, text)
            counts[kind][outcome] += 1
            if showing and outcome != "right":
                log(f"{outcome} | {plain} | {text} | {reply.said}")
        for kind, count in (*counts.items(), ("all", sum(counts.values(), Counter[str]()))):
            shares = {outcome: percent(count[outcome], count.total()) for outcome in OUTCOMES}
            rows.append(
                {
                    "language": path.stem,
                    "sentences": f"{count.total()} {kind}".removesuffix(" all") + " in all" * (kind == "all"),
                }
                | shares
            )
    show(rows)


if __name__ == "__main__":
    main()
