"""The commands, and how each kind of failure ends them."""

import click

from voice_mia.cli import league, lists, play, serve, trials
from voice_mia.errors import Trouble
from voice_mia.terminal.views import notify


class PlayByDefault(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if not args or (args[0].startswith("-") and args[0] not in ("-h", "--help", "--version")):
            args = ["play", *args]
        return super().parse_args(ctx, args)


@click.group(cls=PlayByDefault, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="voice-mia")
def commands() -> None:
    """An offline voice referee for the dice game Mia. Without a command, it plays."""


for _command in (
    play.play,
    trials.hear,
    trials.check,
    trials.demo,
    serve.serve,
    league.league,
    league.forget,
    *lists.COMMANDS,
):
    commands.add_command(_command)


def run() -> int:
    try:
        # Click expands wildcards on Windows only if it fetches the arguments itself.
        commands.main(prog_name="voice-mia", standalone_mode=False)
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        return error.exit_code
    except click.ClickException as error:
        context = getattr(error, "ctx", None)
        notify(f"{error.format_message()} See `{context.command_path if context else 'voice-mia'} --help`.")
        return error.exit_code
    except Trouble as trouble:
        notify(str(trouble))
        return trouble.status
    except click.Abort:
        pass
    return 0
