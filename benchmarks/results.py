"""Runs each command on the results page, and writes its figures and the machine under it."""

import os
import platform
import re
import shlex
import subprocess
import sys
from pathlib import Path

import click

from benchmarks.tables import log
from material.corpus import folder_argument
from material.people import people_argument

PAGE = Path(__file__).parents[1] / "docs" / "results.md"
MEASURED = "Measured on"
# A command, and all that an earlier run has put under it.
RESULT = re.compile(
    rf"^    script/benchmark (?!results )(?P<command>.+)\n\n?(?P<figures>(?:(?:\|.*|{MEASURED} .*|)\n)*)",
    re.M,
)


def with_figures(page: str, command: str, tables: str, machine: str) -> str:
    def rewritten(result: re.Match[str]) -> str:
        if result["command"] != command:
            return result[0]
        return f"    script/benchmark {command}\n\n{tables.strip()}\n\n{MEASURED} {machine}.\n\n"

    return RESULT.sub(rewritten, page).rstrip() + "\n"


def this_machine() -> str:
    described = Path("/proc/cpuinfo").read_text()
    named = re.search(r"^(?:model name|Model)\s*: (.+)", described, re.M)
    system = platform.freedesktop_os_release()["PRETTY_NAME"]
    processor = named[1] if named else platform.machine()
    # Virtual machines give one name to processors of very different speed.
    processor += " with AVX-512" if "avx512f" in described else " with AVX2" * ("avx2" in described)
    return f"{processor}, {os.cpu_count()} cores, {system}, Python {platform.python_version()}"


@click.command(help=__doc__)
@people_argument
@folder_argument
@click.option("--only", multiple=True, metavar="WORDS", help="Only the commands that begin so.")
def main(people: Path, folder: Path, only: tuple[str, ...]) -> None:
    folders, failed = {"PEOPLE": str(people), "CORPUS": str(folder)}, []
    named = [result["command"] for result in RESULT.finditer(PAGE.read_text(encoding="utf-8"))]
    if not (commands := [each for each in named if not only or each.startswith(only)]):
        raise click.ClickException(f"No command begins so. {PAGE} has them all.")
    for command in commands:
        log(f"script/benchmark {command}")
        name, *arguments = (folders.get(word, word) for word in shlex.split(command))
        # Each has a process of its own, as several measure memory.
        run = subprocess.run(
            [sys.executable, "-m", f"benchmarks.{name}", *arguments], stdout=subprocess.PIPE, text=True
        )
        if run.returncode:
            failed.append(command)
            continue
        page = with_figures(PAGE.read_text(encoding="utf-8"), command, run.stdout, this_machine())
        PAGE.write_text(page, encoding="utf-8")
    if failed:
        raise click.ClickException(f"These failed, and keep their earlier figures: {'; '.join(failed)}")


if __name__ == "__main__":
    main()
