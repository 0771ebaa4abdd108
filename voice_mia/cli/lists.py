"""The commands that list what there is: rules, models, devices and voices."""

from contextlib import closing

import click

from voice_mia import paths
from voice_mia.cli import options
from voice_mia.errors import Trouble, WrongUse
from voice_mia.game.house_rules import CONFLICTS, LONGEST, MOST, NEEDS, PRESETS, VALUES
from voice_mia.language import grammar
from voice_mia.models import catalogue, engines, loading, voiceprints
from voice_mia.room import devices as sound_devices
from voice_mia.speaking import natural
from voice_mia.speaking.synthesiser import Synthesiser
from voice_mia.terminal.views import notify


@click.command()
@options.language
def rules(language: str) -> None:
    """List the house rules and presets. The first value of each rule is its default."""
    for key, values in VALUES.items():
        listed = [next(iter(values)), f"1..{MOST[key]}"] if key in MOST else [*values]
        click.echo(f"{key} = {' | '.join(listed + ['YOUR WORDS'] * (key in LONGEST))}")
        notes = [
            f"[{'='.join(setting)} needs {'='.join(need)}]"
            for setting, need in NEEDS.items()
            if setting[0] == key
        ]
        notes += [
            f"[{'='.join(one)} conflicts with {'='.join(other)}]" for one, other in CONFLICTS if one[0] == key
        ]
        text = " ".join([grammar.load(language).rules["rule"][key]["means"], *notes])
        click.echo(click.wrap_text(text, initial_indent="    ", subsequent_indent="    "))
    click.echo()
    for name, preset in PRESETS.items():
        click.echo(f"--preset {name:12} {' '.join(map('='.join, preset.differences().items()))}".rstrip())


@click.group()
def models() -> None:
    """List or download recognition models and voices."""


@models.command("list")
def list_models() -> None:
    """What can be downloaded, and what is installed."""
    for model in catalogue.everything().values():
        languages, place = (
            ",".join(model.languages or grammar.languages()),
            model.installed() or "not installed",
        )
        size = f"{model.megabytes:4} MB"
        click.echo(f"{model.name:28} {model.engine:10} {languages:6} {size}  {model.licence}  {place}")
    click.echo(f"Models are kept in {paths.models()}")


@models.command()
@click.argument("names", nargs=-1)
@click.option(
    "--engine",
    type=click.Choice(["auto", *engines.ENGINES]),
    default="auto",
    help="Whose default model to fetch.",
)
@options.language
def download(names: tuple[str, ...], engine: str, language: str) -> None:
    """Download the named models, or else those that `play` would use. A damaged one is replaced."""
    recognisers = engines.ENGINES if engine == "auto" else [engine]
    wanted = [
        catalogue.fitting(name, language)[0]
        if name in (*engines.ENGINES, natural.ENGINE, voiceprints.ENGINE)
        else catalogue.find(name)
        for name in names or recognisers
    ]
    if None in wanted:
        raise WrongUse(
            f"There is no model {names[wanted.index(None)]!r}. `voice-mia models list` names them."
        )
    troubles = [cause for model in filter(None, wanted) if (cause := _fetch(model, language))]
    if troubles and (names or len(troubles) == len(wanted)):
        raise Trouble(" ".join(troubles))
    for cause in troubles:
        notify(f"One recogniser is enough to play. {cause}")
    if not names and (cause := _fetch(voiceprints.model(), language)):
        notify(f"You can play without voiceprints. {cause}")


def _fetch(model: catalogue.Model, language: str) -> str:
    """The trouble, if there is any."""
    try:
        if model.engine == natural.ENGINE:
            natural.fetch(model, notify)
        elif model.engine == voiceprints.ENGINE:
            voiceprints.fetch(notify)
        else:
            loading.from_catalogue(model, (model.languages or [language])[0], notify, download=True)
    except Trouble as trouble:
        return str(trouble)
    click.echo(f"{model.name} is installed in {model.installed()}")
    return ""


@click.command()
def devices() -> None:
    """List microphones and loudspeakers. A star marks the default."""
    kinds: dict[sound_devices.Kind, str] = {"input": "Microphones", "output": "Loudspeakers"}
    for kind, title in kinds.items():
        click.echo(f"{title} (--{kind}-device):")
        rows = [
            f" {'*' if d.default else ' '} {d.number:2}  {d.name} ({d.host}, {d.rate} Hz)"
            for d in sound_devices.listed(kind)
        ]
        click.echo("\n".join(rows) or f"   None found. {sound_devices.WITHOUT_SOUND}.")


@click.command()
@options.language
@click.option("--all", "everything", is_flag=True, help="The system's voices of other languages too.")
def voices(language: str, everything: bool) -> None:
    """List the voices for --voice that speak the table's language."""
    for model in natural.catalogued(language):
        state = "installed" if model.installed() else f"--voice downloads its {model.megabytes} MB"
        click.echo(f"{model.name}  (Piper, {state if natural.available() else 'needs the extra `piper`'})")
    with closing(Synthesiser()) as synth:
        for voice in synth.voices() if everything else synth.voices_of(language):
            click.echo(f"{voice.name}  ({', '.join(voice.languages) or voice.id})")


COMMANDS = (rules, models, devices, voices)
