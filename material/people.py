"""Recordings of real people, a folder for each."""

from pathlib import Path

import click
import numpy as np

from material.corpus import trimmed
from voice_mia.hearing import recording
from voice_mia.sound import RATE, Samples, resample

people_argument = click.argument("people", type=click.Path(exists=True, file_okay=False, path_type=Path))


def everybody(folder: Path) -> dict[str, list[Samples]]:
    people = sorted(each for each in folder.iterdir() if each.is_dir())
    if not people:
        raise click.ClickException(f"{folder} has no folders of recordings. See docs/speakers.md.")
    return {
        person.name: [trimmed(np.concatenate([*recording.blocks(path)])) for path in sorted(person.iterdir())]
        for person in people
    }


def recordings(folder: Path, held_out: bool) -> dict[str, list[Samples]]:
    """Every third person is kept from the fit of the voiceprints."""
    return {
        name: cuts for n, (name, cuts) in enumerate(everybody(folder).items()) if (n % 3 == 0) == held_out
    }


def by_telephone(speech: Samples) -> Samples:
    """Without all above 4 kHz."""
    return resample(resample(speech, RATE, RATE / 2), RATE / 2, RATE)
