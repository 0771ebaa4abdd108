import shutil
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.program import PATIENCE
from tests.support.watching import TV, Game

expect.set_options(timeout=1000 * PATIENCE)


@pytest.fixture(scope="package")  # Playwright holds this thread's event loop, which other tests need
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def browse(chromium):
    """Opens a link. No page may have an error, or ask another site for anything."""
    faults, contexts = [], []

    def browse(link, size=TV, **options):
        contexts.append(chromium.new_context(viewport=size, **options))
        page = contexts[-1].new_page()
        page.set_default_timeout(1000 * PATIENCE)
        page.on("pageerror", faults.append)
        page.on("console", lambda said: "Content Security" in said.text and faults.append(said.text))
        site = "/".join(link.split("/")[:4])
        page.on("request", lambda asked: asked.url.startswith(site) or faults.append(asked.url))
        page.goto(link)
        return page

    yield browse
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture
def game():
    with ExitStack() as stack:
        yield lambda *flags, **options: stack.enter_context(Game(*flags, **options))
