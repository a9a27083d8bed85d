"""Fixtures for tests of the studio and its views. A conftest.py takes them with a star import."""

import runpy
import shutil

import pytest
from filelock import FileLock
from playwright.sync_api import expect, sync_playwright

from tests.studio.driving import BROWSER_FLAGS, ROOT, Client, Server, Tab

__all__ = ["browser", "built_page", "connect", "demo", "demo_original", "start_server", "studio"]

_PATIENCE_MILLISECONDS = 60_000
"""Only a failure waits this long. Software WebGL on a busy machine takes seconds for a frame."""


@pytest.fixture(scope="session")
def built_page(tmp_path_factory):
    """Bundles the page again if its sources changed, so that no test runs an old one."""
    with FileLock(tmp_path_factory.getbasetemp().parent / "oldbytes-page.lock"):
        runpy.run_path(str(ROOT / "web" / "bundle.py"))["bundle"]()


@pytest.fixture(scope="module")
def browser(program):
    """Not for the whole session: Playwright holds the thread's event loop while it runs."""
    expect.set_options(timeout=_PATIENCE_MILLISECONDS)
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=program("chromium"), args=BROWSER_FLAGS)
        yield chromium
        chromium.close()


@pytest.fixture(scope="session")
def demo_original(cli, tmp_path_factory):
    folder = tmp_path_factory.mktemp("original") / "demo"
    cli("demo", folder)
    return folder


@pytest.fixture
def demo(demo_original, tmp_path):
    """A copy of the sample game for this test."""
    return shutil.copytree(demo_original, tmp_path / "demo")


@pytest.fixture
def start_server(built_page):
    """``start_server(path, *options)`` runs the command. The test fails if it prints a traceback."""
    servers = []

    def start(*arguments, **settings):
        servers.append(Server(*arguments, **settings))
        return servers[-1]

    yield start
    for errors in [server.stop() for server in servers]:
        assert "Traceback" not in errors, errors


@pytest.fixture
def connect(start_server):
    """``connect(server)`` gives a `Client`, for what needs no browser."""
    clients = []

    def make(server):
        clients.append(Client(server))
        return clients[-1]

    yield make
    for client in clients:
        client.close()


@pytest.fixture
def studio(browser, start_server):
    """``studio(path, *options)`` or ``studio(server)`` gives a `Tab`. A console that is not clean fails."""
    context = browser.new_context(viewport={"width": 1440, "height": 900})
    context.set_default_timeout(_PATIENCE_MILLISECONDS)
    tabs = []

    def make(opened, *options, page=None):
        """With ``page``, watch a window that the page opened itself."""
        server = opened if isinstance(opened, Server) else start_server(opened, *options)
        tabs.append(Tab(server, page or context.new_page()))
        return tabs[-1]

    yield make
    context.close()
    for tab in tabs:
        was_killed = tab.server.process.returncode is not None
        complaints = [text for text in tab.complaints if not (was_killed and "ERR_CONNECTION" in text)]
        assert not complaints, complaints
