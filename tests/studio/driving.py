"""Starting the real command, and driving its page or its socket. The benchmark uses this too."""

import base64
import json
import os
import signal
import subprocess
import sys
import tempfile
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from urllib.parse import urlencode, urlsplit

from playwright.sync_api import expect
from websockets.sync.client import connect

ROOT = Path(__file__).resolve().parents[2]
BROWSER_FLAGS = [
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--use-angle=swiftshader",
    "--enable-unsafe-swiftshader",
]
WITHOUT_WEBGL = """{
    const getContext = HTMLCanvasElement.prototype.getContext;
    HTMLCanvasElement.prototype.getContext = function (kind, ...rest) {
        return kind.startsWith("webgl") ? null : getContext.call(this, kind, ...rest);
    };
}"""
"""A script for a test of a level that does not look at the picture, which is slow to draw in software."""
_DROP = """(element, [name, digits]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([Uint8Array.from(atob(digits), (letter) => letter.charCodeAt(0))], name));
    for (const type of ["dragover", "drop"]) {
        element.dispatchEvent(new DragEvent(type, { dataTransfer, bubbles: true, cancelable: true }));
    }
}"""


class Server:
    """``oldbytes studio`` in a process of its own."""

    def __init__(self, *arguments, python_path=(), cwd=None):
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115 - closed by `stop`
        self.process = subprocess.Popen(
            [sys.executable, "-m", "oldbytes", "studio", "--no-browser", *map(str, arguments)],
            stdout=subprocess.PIPE,
            stderr=self._errors,
            cwd=cwd,
            env={**os.environ, "PYTHONPATH": os.pathsep.join(map(str, python_path))} if python_path else None,
        )
        self.stderr = ""
        self.address = self.process.stdout.readline().decode().strip()
        assert self.address.startswith("http://127.0.0.1:"), self.stop()
        self.host = urlsplit(self.address).netloc
        self.token = self.address.rpartition("=")[2]

    def decline_to_end(self):
        """Press Ctrl+C once, where the studio asks for a second."""
        said = os.fstat(self._errors.fileno()).st_size
        self.process.send_signal(signal.SIGINT)
        while os.fstat(self._errors.fileno()).st_size == said:
            with suppress(subprocess.TimeoutExpired):
                raise AssertionError(f"it ended at once, with status {self.process.wait(0.05)}")

    def stop(self):
        """End it as Ctrl+C does, and return what it wrote to standard error."""
        if self.process.poll() is None:
            self.process.send_signal(signal.SIGTERM if sys.platform == "win32" else signal.SIGINT)
        try:
            self.process.wait(60)
        finally:
            self.kill()
        if not self._errors.closed:
            self._errors.seek(0)
            self.stderr = self._errors.read().decode()
            self._errors.close()
            self.process.stdout.close()
        return self.stderr

    def kill(self):
        """End it as a crash does."""
        self.process.kill()
        self.process.wait()


class RefusedError(Exception):
    def __init__(self, problem):
        super().__init__(problem["message"])
        self.problem = problem


class Client:
    """Speaks to the server as the page does: ``client.set(asset=..., path=..., value=...)``."""

    def __init__(self, server):
        address = f"ws://{server.host}/{server.token}/private/socket"
        self._connection = connect(address, origin=f"http://{server.host}", max_size=None, proxy=None)
        self.socket = self._connection.__enter__()
        self._numbers = count(1)
        self._replies = {}
        self.news = []
        self.state = None
        self._hear()

    def close(self):
        self._connection.__exit__(None, None, None)

    def _hear(self):
        message = json.loads(self.socket.recv(60))
        if "event" in message:
            self.news.append(message)
            self.state = message.get("state", self.state)
        else:
            self._replies[message["id"]] = message

    def wait_until(self, condition):
        while not condition():
            self._hear()

    def send(self, method, /, **arguments):
        number = next(self._numbers)
        request = {"id": number, "method": method, "arguments": arguments}
        self.socket.send(
            json.dumps(request, default=lambda data: {"$bytes": base64.b64encode(data).decode()})
        )
        return number

    def has_reply(self, number):
        return number in self._replies

    def reply(self, number):
        self.wait_until(lambda: self.has_reply(number))
        reply = self._replies.pop(number)
        if "error" in reply:
            raise RefusedError(reply["error"])
        return reply["result"]

    def __getattr__(self, method):
        return lambda **arguments: self.reply(self.send(method, **arguments))


class Tab:
    """A browser tab on a server. ``page`` is Playwright's; ``complaints`` is what its console has shown."""

    def __init__(self, server, page):
        self.server = server
        self.page = page
        self.complaints = []
        page.on("pageerror", lambda error: self.complaints.append(str(error)))
        page.on("console", self._note)
        page.on("request", self._note_request)
        page.add_init_script(
            f"{(ROOT / 'tests/studio/late.js').read_text('utf-8')}"
            f"wire.delay = {int(os.environ.get('OLDBYTES_ANSWER_DELAY', '0'))};"
        )

    def _note(self, message):
        # Chromium itself remarks on the software renderer.
        if message.type in ("error", "warning") and "GL Driver Message" not in message.text:
            self.complaints.append(f"{message.text} {message.location['url']}")

    def _note_request(self, request):
        if request.url.startswith("http") and urlsplit(request.url).netloc != self.server.host:
            self.complaints.append(f"a request went elsewhere: {request.url}")

    def open(self, file="", *, member="", view="", path="", params=None):
        """Go straight to an asset, as a link does."""
        place = {
            "file": file,
            "member": member,
            "view": view,
            "path": path,
            "params": params and json.dumps(params),
        }
        self.page.goto(
            f"{self.server.address}#{urlencode({key: text for key, text in place.items() if text})}"
        )
        expect(self.page.get_by_role("navigation", name="Assets")).to_be_visible()
        return self

    def delay_answers(self, milliseconds):
        """From now until the page is loaded again, all that the server says comes this much later."""
        self.page.evaluate("(delay) => void (wire.delay = delay)", milliseconds)

    @contextmanager
    def answers_held(self):
        """Inside the block the server gets every request, and the page hears nothing."""
        self.page.evaluate("wire.isHeld = true")
        yield
        self.page.evaluate("wire.isHeld = false; wire.deliver()")

    def wait_for_answers(self):
        """Until the page has had the answers to all that it asked, and asks no more."""
        self.page.evaluate("wire.quiet()")

    def drop_connection(self):
        """The page connects again by itself."""
        self.page.evaluate("wire.socket.close()")

    def asset(self, name):
        """The row of the asset tree."""
        return self._row("Assets", name)

    def tree_field(self, name):
        """The row of the field tree."""
        return self._row("Fields", name)

    def _row(self, tree, name):
        rows = self.page.get_by_role("tree", name=tree).get_by_role("treeitem")
        return rows.filter(has=self.page.get_by_text(name, exact=True)).first

    def show(self, title):
        self.page.get_by_role("tab", name=title, exact=True).click()

    def field(self, name):
        """The control in the inspector."""
        inspector = self.page.get_by_role("region", name="Inspector")
        return inspector.get_by_label(name, exact=True).locator("visible=true").first

    def fill(self, name, text):
        self.field(name).fill(text)
        self.field(name).press("Enter")

    def drop(self, target, name, data):
        """Drop a file on the locator ``target``."""
        target.evaluate(_DROP, [name, base64.b64encode(data).decode()])

    def expect_unsaved(self, count):
        words = f"{count} unsaved change{'s' * (count != 1)}" if count else "Everything is saved"
        expect(
            self.page.get_by_role("contentinfo").get_by_role("button", name=words, exact=True)
        ).to_be_visible()

    def undo(self):
        self.page.get_by_role("button", name="Undo", exact=True).click()

    def save(self):
        """Save the edits, once at least one has arrived."""
        expect(self.page.get_by_role("contentinfo")).to_contain_text("unsaved change")
        self.page.get_by_role("button", name="Save", exact=True).click()
        self.expect_unsaved(0)
