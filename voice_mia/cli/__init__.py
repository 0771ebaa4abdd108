"""The command line."""

import signal
import sys
from contextlib import suppress

import click

from voice_mia.cli import listening, lists, play
from voice_mia.errors import Trouble
from voice_mia.terminal.views import notify


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="voice-mia")
def commands() -> None:
    """An offline voice referee for the dice game Mia. Without a command, it plays."""


for _command in (play.play, listening.hear, listening.check, listening.demo, *lists.COMMANDS):
    commands.add_command(_command)


def _run(arguments: list[str]) -> int:
    if not arguments or (arguments[0].startswith("-") and arguments[0] not in ("-h", "--help", "--version")):
        arguments = ["play", *arguments]
    try:
        commands.main(arguments, "voice-mia", standalone_mode=False)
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
    except (click.Abort, KeyboardInterrupt):
        pass
    return 0


def main() -> None:
    for ending in (signal.SIGINT, signal.SIGTERM):  # a shell starts background jobs with SIGINT ignored
        signal.signal(ending, signal.default_int_handler)
    if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) is not signal.SIG_IGN:
        signal.signal(signal.SIGHUP, signal.default_int_handler)
    for stream in (sys.stdout, sys.stderr):
        with suppress(AttributeError):
            stream.reconfigure(errors="replace")  # type: ignore[union-attr]
    sys.exit(_run(sys.argv[1:]))
