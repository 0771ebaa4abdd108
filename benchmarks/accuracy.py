"""Calls in rooms and noise: voice-mia beside stock Whisper and a PocketSphinx grammar, on the same sounds."""

from collections import Counter, defaultdict
from collections.abc import Callable
from pathlib import Path

import click

from benchmarks import baselines
from benchmarks.tables import Row, show
from material.corpus import CALL_GROUPS, Corpus, folder_argument
from voice_mia.cli import options
from voice_mia.hearing.silero import load_silero
from voice_mia.hearing.whisper.recogniser import WhisperRecogniser
from voice_mia.hosts.single_call import hear_call
from voice_mia.language.words import squash
from voice_mia.messages.intents import Claim
from voice_mia.messages.readings import Decision
from voice_mia.sound import Samples

ROOMS = {"quiet": 30, "lively": 15, "pub": 6}  # dB from the noise to the speech

Hearer = Callable[[Samples], tuple[Decision, str]]
Tally = dict[tuple[str, str, str], Counter[str]]  # by hearer, room and group


def _exact(transcribe: Callable[[Samples], str], language: str) -> Hearer:
    calls = baselines.calls(language)

    def hear(samples: Samples) -> tuple[Decision, str]:
        found = calls.get(squash(transcribe(samples)))
        return (Decision.ACT, found[1]) if found else (Decision.IGNORE, "")

    return hear


def _percent(count: Counter[str], *outcomes: str) -> float:
    return 100 * sum(count[outcome] for outcome in outcomes) / count.total()


def _row(tally: Tally, name: str, room: str) -> Row:
    every = tally[name, room, "all"]
    outcomes = {"right": ["right"], "right, or asked about": ["right", Decision.ASK], "wrong": ["wrong"]}
    groups = {group: tally[name, room, group] for group in CALL_GROUPS}
    return {
        "heard by": name,
        "room": room,
        "calls": every.total(),
        **{title: f"{_percent(every, *each):.1f}%" for title, each in outcomes.items()},
        **{
            f"right, of {count.total()} {group}": f"{_percent(count, 'right'):.1f}%"
            for group, count in groups.items()
            if count
        },
    }


def _plot(tally: Tally, names: list[str], path: Path) -> None:
    from matplotlib import pyplot

    pyplot.rcParams["svg.fonttype"] = "none"
    figure, panels = pyplot.subplots(1, 2, figsize=(9, 3.4), layout="constrained")
    for panel, outcome in zip(panels, ("right", "wrong"), strict=True):
        for name in names:
            percents = [_percent(tally[name, room, "all"], outcome) for room in ROOMS]
            panel.plot(list(ROOMS.values()), percents, marker="o", label=name)
        panel.set_xticks(list(ROOMS.values()), [f"{room}\n{level} dB" for room, level in ROOMS.items()])
        panel.set(title=f"Calls acted on {outcome}ly (%)", xlabel="speech over noise", ylim=0)
        panel.invert_xaxis()
        panel.grid(alpha=0.3)
    panels[0].legend()
    figure.savefig(path, metadata={"Date": None})


@click.command(help=__doc__)
@folder_argument
@options.recogniser
@click.option("--seed", default=0)
@click.option("--draws", default=1, help="Rooms and noises for each call.")
@click.option("--alone", is_flag=True, help="Without the baselines, which take most of the time.")
@click.option("--plot", type=click.Path(path_type=Path), help="Write a plot to this file.")
def main(
    folder: Path,
    engine: str,
    model: str | None,
    language: str,
    seed: int,
    draws: int,
    alone: bool,
    plot: Path | None,
) -> None:
    corpus, silero = Corpus(folder, language, seed, held_out=True), load_silero()
    recogniser = options.load_recogniser(engine, model, language)

    def ours(samples: Samples) -> tuple[Decision, str]:
        understood = hear_call(recogniser, [samples], language, silero)
        intent = understood.intent
        if intent is None:
            return Decision.IGNORE, ""
        return understood.decision, str(intent.value) if isinstance(intent, Claim) else intent.kind()

    hearers: dict[str, Hearer] = {"voice-mia": ours}
    if not alone and isinstance(recogniser, WhisperRecogniser):
        hearers["stock Whisper"] = _exact(baselines.StockWhisper(recogniser, language), language)
    if not alone and language == "en":
        hearers["PocketSphinx"] = _exact(baselines.PocketSphinx(), language)

    tally: Tally = defaultdict(Counter)
    for room, level in ROOMS.items():
        for clip in corpus.clips(*CALL_GROUPS) * draws:
            samples = corpus.call(clip, level)
            for name, hear in hearers.items():
                verdict, meaning = hear(samples)
                outcome = (
                    verdict if verdict is not Decision.ACT else "right" if meaning == clip.expect else "wrong"
                )
                for group in ("all", clip.group):
                    tally[name, room, group][outcome] += 1
    show(_row(tally, name, room) for name in hearers for room in ROOMS)
    if plot:
        _plot(tally, list(hearers), plot)


if __name__ == "__main__":
    main()
