from concurrent.futures import ProcessPoolExecutor
from itertools import repeat
from pathlib import Path

import click

from fitting import reading
from fitting.cup import fit as fit_cup
from fitting.following.run import fit as fit_following
from fitting.speakers.run import fit as fit_speakers
from material.corpus import folder_argument
from material.people import people_argument
from material.voices import CACHE
from voice_mia.language import grammar


@click.group()
def fit() -> None:
    """Rebuild fitted weights."""


@fit.command()
@click.argument("languages", nargs=-1, type=click.Choice(grammar.languages()))
def reader(languages: tuple[str, ...]) -> None:
    """Fit the reader to the examples and games of these languages, or of all."""
    with ProcessPoolExecutor() as pool:
        list(pool.map(reading.fit, languages or grammar.languages(), repeat(print)))


@fit.command()
def following() -> None:
    """Fit the weights of the referee's clues to the games. Fit the reader first."""
    fit_following(click.echo)


@fit.command()
@folder_argument
def cup(folder: Path) -> None:
    """Fit how dice are told from other sounds, to the corpus in FOLDER."""
    fit_cup(folder, click.echo)


@fit.command()
@people_argument
@folder_argument
def speakers(people: Path, folder: Path) -> None:
    """Fit how voices are told apart, to the recordings in PEOPLE and the rooms and noises in FOLDER."""
    fit_speakers(people, folder, click.echo)


@fit.command()
@people_argument
@folder_argument
@click.option(
    "--cache",
    type=click.Path(file_okay=False, path_type=Path),
    default=CACHE,
    help="Where to keep what takes long. Delete it after changing a voice or a prompt, "
    "and its trials after changing the search.",
)
def hearing(people: Path, folder: Path, cache: Path) -> None:
    """Fit all that hears with Whisper, to the recordings in PEOPLE and the corpus in FOLDER."""
    from fitting.hearing import run  # it needs PyTorch, which the reader doesn't
    from fitting.hearing.drills import Material

    run.fit(Material(people, folder, cache), click.echo)


if __name__ == "__main__":  # the workers import this too
    fit(prog_name="script/fit")
