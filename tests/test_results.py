"""The results page has every benchmark, and the READMEs repeat it truly."""

import re

import pytest

from benchmarks import results

ROOT = results.PAGE.parents[1]
PAGE = results.PAGE.read_text(encoding="utf-8")
FIGURES = {result["command"]: result["figures"] for result in results.RESULT.finditer(PAGE)}
ROOMS = ("quiet", "lively", "pub")


def figure(words, row, column):
    """From the first table under the command with these words."""
    (figures,) = (figures for command, figures in FIGURES.items() if re.search(words, command))
    heading, _, *rows = (line[2:-2].split(" | ") for line in figures.split("\n\n")[0].splitlines())
    (cells,) = (cells for cells in rows if cells[: len(row)] == row)
    return float(re.match(r"[\d.]+", cells[heading.index(column)])[0])


def typed(language, speaker):
    return figure("^rounds", [language, speaker], "rounds right")


def aloud(language):
    return figure("^aloud", [language, "aloud"], "rounds right")


def calls(language, outcome):
    return [figure(f"^accuracy .* {language} ", ["voice-mia", room], outcome) for room in ROOMS]


def headlines(readme):
    """In the order in which it has them."""
    if readme == "README.de.md":
        return [typed("de", "unknown"), typed("de", "known"), aloud("de")]
    return [
        *(typed(language, speaker) for speaker in ("unknown", "known") for language in ("en", "de")),
        *map(aloud, ("en", "de")),
        figure("^speakers", ["4"], "right"),
        *calls("en", "right"),
        max(calls("en", "wrong")),
        *calls("de", "right"),
        figure("^live", ["reply: median"], "result"),
    ]


@pytest.mark.parametrize("readme", ["README.md", "README.de.md"])
def test_the_readmes_figures_are_the_pages_rounded(readme):
    stated = re.findall(r"([\d.]+)(?: ?%| ms\b)", (ROOT / readme).read_text(encoding="utf-8"))
    assert list(map(float, stated)) == pytest.approx(headlines(readme), abs=0.5)


def test_every_benchmark_has_figures_with_its_engine_voices_and_machine():
    commands = {path.stem for path in ROOT.glob("benchmarks/*.py") if "__main__" in path.read_text("utf-8")}
    assert {command.split()[0] for command in FIGURES} == commands - {"results"}
    for command, figures in FIGURES.items():
        assert re.fullmatch(r"(\|.*\n|\n)+Measured on .+\n+", figures), command
    for section in PAGE.split("\n## ")[1:]:
        assert re.match(r".+\n\nEngine: .+ Voices: ", section), section[:30]


def test_new_figures_replace_only_those_of_their_command():
    def page(talk):
        others = "Words.\n\n    script/benchmark talk CORPUS --lang de\n\n| de |\n\nMeasured on a Pi.\n"
        return f"    script/benchmark talk CORPUS\n\n{talk}{others}"

    for before in ("", "| old |\n| --- |\n\n| older |\n\nMeasured on a Pi.\n\n"):
        after = results.with_figures(page(before), "talk CORPUS", "| new |\n\n", "a laptop")
        assert after == page("| new |\n\nMeasured on a laptop.\n\n")
