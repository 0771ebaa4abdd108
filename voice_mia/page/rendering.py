"""A scene as HTML. The templates escape all that they are given, so players' words stay text."""

from functools import cached_property
from pathlib import Path
from typing import Any

import jinja2
import segno
from markupsafe import Markup

from voice_mia.game import dice
from voice_mia.game.house_rules import HouseRules
from voice_mia.game.state import State
from voice_mia.messages.lines import line
from voice_mia.page.board import board, rules_in_force
from voice_mia.page.league import League
from voice_mia.page.night import night
from voice_mia.page.scene import Nights, Scene
from voice_mia.page.wording import Wording

TABS = {"table": "./", "night": "night", "league": "league", "rules": "rules"}
VIEWS = (*TABS, "player")
MOST_KEPT = 32  # views of one scene

_templates = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)


def prepare() -> None:
    """So that the first reply doesn't wait for this."""
    for name in _templates.list_templates():
        _templates.get_template(name)


def qr_code(link: str) -> Markup:
    return Markup(segno.make_qr(link, error="l").svg_inline(omitsize=True, light="#fff", border=3))


class Rendering:
    """Each view of a scene is rendered once, however many look at it."""

    def __init__(self, scene: Scene, saved: Nights | None, code: Markup | None) -> None:
        self.scene, self.saved, self._code = scene, saved, code
        self._words = Wording(scene)
        self._parts: dict[tuple[str, str], dict[str, Any]] = {}

    def parts(self, view: str, name: str) -> dict[str, Any]:
        """What the script keeps up to date."""
        if (view, name) not in self._parts:
            if len(self._parts) >= MOST_KEPT:
                self._parts.clear()
            self._parts[view, name] = self._render(view, name)
        return self._parts[view, name]

    def whole(self, view: str, name: str) -> str:
        return _templates.get_template("shell.html").render(self.parts(view, name), view=view, t=self._words)

    @cached_property
    def _league(self) -> League:
        return League(self.scene.nights if self.saved is None else self.saved)

    def _render(self, view: str, name: str) -> dict[str, Any]:
        scene, words = self.scene, self._words
        state = scene.conversation and scene.conversation.shown_state
        shared = {"t": words, "view": view, "tabs": TABS, "state": state, "code": self._code}
        main = _templates.get_template(f"{view}.html").render(shared | self._content(view, name))
        return {
            "language": scene.language,
            "title": f"{words(f'tab_{view}')} · {words('title')}",
            "header": Markup(_templates.get_template("header.html").render(shared)),
            "main": Markup(main),
            "words": words.caption(scene.words),
            "question": words.caption(scene.question),
            "notices": words.texts["notices"],
        }

    def _content(self, view: str, name: str) -> dict[str, Any]:
        conversation, words = self.scene.conversation, self._words
        if view in ("league", "player"):
            return self._league.table() if view == "league" else self._league.player(name)
        if view == "rules":
            return self._how_to_play(conversation.shown_state if conversation else State(HouseRules()))
        if conversation is None:
            return {"games": []}
        return board(conversation, words) if view == "table" else night(conversation, words)

    def _how_to_play(self, state: State) -> dict[str, Any]:
        rules, words = state.rules, self._words
        steps = "claims", "doubts", f"meier_{rules.meier}", rules.ending.replace("-", "_")
        return {
            "ranking": dice.ranking(rules),
            "steps": [words.line(line(f"how_{step}", left=rules.lives)) for step in steps],
            "in_force": rules_in_force(state, words),
        }
