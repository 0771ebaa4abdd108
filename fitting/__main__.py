import click

from fitting import reading
from voice_mia.language import grammar


@click.group()
def fit() -> None:
    """Rebuild fitted weights."""


@fit.command()
@click.argument("languages", nargs=-1, type=click.Choice(grammar.languages()))
def reader(languages: tuple[str, ...]) -> None:
    """Fit the reader to the examples of these languages, or of all."""
    for language in languages or grammar.languages():
        reading.fit(language, click.echo)


fit(prog_name="script/fit")
