"""Recordings of real people, a folder for each."""

from pathlib import Path

import click
import numpy as np

from material.corpus import trimmed
from voice_mia.hearing import recording
from voice_mia.sound import RATE, Samples, resample

people_argument = click.argument("people", type=click.Path(exists=True, file_okay=False, path_type=Path))


def everybody(folder: Path) -> list[Path]:
    people = sorted(each for each in folder.iterdir() if each.is_dir())
    if not people:
        raise click.ClickException(f"{folder} has no folders of recordings. See docs/speakers.md.")
    return people


def cuts_of(person: Path) -> list[Samples]:
    return [trimmed(np.concatenate([*recording.blocks(path)])) for path in sorted(person.iterdir())]


def recordings(folder: Path, held_out: bool) -> dict[str, list[Samples]]:
    """Every third person is kept from the fit of the voiceprints."""
    return {each.name: cuts_of(each) for n, each in enumerate(everybody(folder)) if (n % 3 == 0) == held_out}


def by_telephone(speech: Samples) -> Samples:
    """Without all above 4 kHz."""
    return resample(resample(speech, RATE, RATE / 2), RATE / 2, RATE)
