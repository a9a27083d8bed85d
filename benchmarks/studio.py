"""The studio on large games against the sample, in real Chromium: opening, one edit, and the server's memory.

Run ``python benchmarks/studio.py [SEVEN_KINGDOMS_FOLDER]``. Times are by the clock, since they are what a
user waits for, and each is the best of several turns. Opening lasts from the start of the command to
the first screen. An edit lasts from Enter until the page shows it, and a turn gives the median of five.
"""

import re
import shutil
import struct
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from statistics import median

from harness import report
from playwright.sync_api import Browser, sync_playwright
from reallive import big_game, write_game

sys.path.append(str(Path(__file__).resolve().parents[1]))
from tests.studio.driving import BROWSER_FLAGS, Client, Server, Tab

ROUNDS = 3
EDITS = 5
_UNUSED_NUMBERS = count()  # A project keeps its edits, so a later turn must not repeat one.
LAYOUT = """
from typing import Annotated
from oldbytes.layout import Count, Record, u16, u32

class Row(Record, endian="little"):
    key: u32
    weight: u16
    height: u16

class Rows(Record, endian="little"):
    rows: Annotated[list[Row], Count(u32)]
"""
_ENTER_UNTIL = """async ([selector, text]) => {
    const start = performance.now();
    document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", bubbles: true }));
    while (![...document.querySelectorAll(selector)].some((element) => element.textContent === text)) {
        if (performance.now() - start > 20000) throw new Error(`the page never showed ${text}`);
        await new Promise((done) => setTimeout(done));
    }
    return (performance.now() - start) / 1000;
}"""


@dataclass
class Case:
    arguments: list[object]
    place: dict[str, str]
    shown: str
    """The selector of what is there once the first screen is."""
    edit: Callable[[Tab, int], float]
    slowest_edit: float = 3


def edit_cell(tab: Tab, turn: int) -> float:
    tab.page.get_by_role("gridcell").first.dblclick()
    tab.page.keyboard.insert_text(f"Unit {turn}")
    return tab.page.evaluate(_ENTER_UNTIL, ["[role=gridcell] > span", f"Unit {turn}"])


def edit_field(tab: Tab, turn: int) -> float:
    tab.page.locator(".st-marked input").fill(str(turn + 10))
    return tab.page.evaluate(
        _ENTER_UNTIL, [".st-fields [aria-selected=true] > :nth-child(2)", str(turn + 10)]
    )


def edit_message(tab: Tab, turn: int) -> float:
    row = tab.page.get_by_role("listbox", name="Messages").get_by_role("option").nth(turn % 4 + 6)
    row.click()
    text = f"{row.locator('p').first.text_content()} {next(_UNUSED_NUMBERS)}"
    tab.page.get_by_role("textbox", name="Translation", exact=True).fill(text)
    return tab.page.evaluate(_ENTER_UNTIL, [".translation-row > p:not(.ob-warning)", text])


def peak_megabytes(server: Server) -> float:
    """After checking and searching everything, which is when it has read the most. Linux only."""
    with closing(Client(server)) as client:
        while client.check()["running"]:
            time.sleep(0.2)
        while client.search(text="x", start=0, count=1)["growing"]:
            pass
    status = Path(f"/proc/{server.process.pid}/status")
    found = re.search(r"VmHWM:\s*(\d+)", status.read_text(encoding="ascii")) if status.exists() else None
    return int(found[1]) / 1000 if found else float("nan")


def measure(browser: Browser, case: Case, *, memory: bool) -> dict[str, float]:
    with browser.new_context(viewport={"width": 1440, "height": 900}) as context:
        page = context.new_page()
        start = time.perf_counter()
        server = Server(*case.arguments)
        try:
            tab = Tab(server, page).open(**case.place)
            page.wait_for_function("(shown) => document.querySelector(shown)", arg=case.shown)
            figures = {"open": time.perf_counter() - start}
            figures["edit"] = median(case.edit(tab, turn) for turn in range(EDITS))
            if memory:
                figures["memory"] = peak_megabytes(server)
            return figures
        finally:
            server.stop()


def compare(browser: Browser, what: str, sample: Case, large: Case, scratch: Path) -> None:
    turns = []
    for turn in range(ROUNDS):
        turns.append([measure(browser, case, memory=case is large and not turn) for case in (sample, large)])
        for state in list(scratch.rglob(".oldbytes/journals")):
            shutil.rmtree(state)
    for job in ("open", "edit"):
        small, big = (min(figures[side][job] for figures in turns) for side in (0, 1))
        report(
            f"{what}: {job}, {big * 1000:.0f} ms against the sample's {small * 1000:.0f}",
            big / small,
            at_most=large.slowest_edit if job == "edit" else 3,
        )
    report(f"{what}: the server's peak memory", turns[0][1]["memory"], at_most=500, unit="MB")


def main(scratch: Path, browser: Browser) -> None:
    demo = scratch / "demo"
    subprocess.run([sys.executable, "-m", "oldbytes", "demo", demo], check=True, capture_output=True)

    installed = Path(sys.argv[1] if len(sys.argv) > 1 else "/usr/share/games/7kaa")
    if installed.is_dir():
        units = {"file": "RESOURCE/STD.SET", "member": '["UNIT"]'}
        folders = demo / "seven-kingdoms", shutil.copytree(installed, scratch / "7kaa")
        sample, large = (Case([folder], units, "[role=gridcell]", edit_cell) for folder in folders)
        compare(browser, "Seven Kingdoms", sample, large, scratch)
    else:
        print(f"Seven Kingdoms: left out, since it is not in {installed}")

    (scratch / "rows.py").write_text(LAYOUT, encoding="ascii")
    with (scratch / "huge.bin").open("wb") as file:
        file.write(struct.pack("<I", 1 << 27))
        file.truncate(4 + (1 << 30))
    chosen = "main:has(.st-chosen):has(.st-marked) .st-fields [aria-selected=true]"
    door = {"file": "dungeon-master/DUNGEON.DAT", "view": "bytes", "path": "things.door[0].ornament"}
    row = {"file": "huge.bin", "path": "rows[100000000].weight"}
    huge = Case([scratch / "huge.bin", "--layout", f"{scratch / 'rows.py'}:Rows"], row, chosen, edit_field)
    compare(browser, "A 1 GB file", Case([demo], door, chosen, edit_field), huge, scratch)

    write_game(big_game(), shutil.copytree(demo / "reallive", scratch / "novel"))
    folders = demo / "reallive", scratch / "novel"
    projects = scratch / "small project", scratch / "large project"
    for game, project in zip(folders, projects, strict=True):
        init = [sys.executable, "-m", "oldbytes", "text", "init", game, project, "--language", "de"]
        subprocess.run(init, check=True, capture_output=True)
    sample, large = (Case([each], {"file": "SEEN.TXT"}, "#translation", edit_message, 2) for each in projects)
    compare(browser, "20,000 messages", sample, large, scratch)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        main(
            Path(folder),
            playwright.chromium.launch(executable_path=shutil.which("chromium"), args=BROWSER_FLAGS),
        )
