"""Small games for the text tests, written in our assembly."""

import re

from oldbytes.core import Workspace, listening
from oldbytes.games.reallive._archive.seen_txt import build_archive
from oldbytes.games.reallive._assembly import assemble, disassemble
from oldbytes.games.reallive._game import Novel
from oldbytes.plugin._registry import installed_formats
from oldbytes.translate import Catalog

SETTINGS = '#CAPTION="Game"\r\n#NAME.A="Robin"\r\n#WINDOW.000.MOJI_CNT=10,2\r\n#WINDOW.000.MOJI_SIZE=20\r\n'


def display_routine(slot):
    """The least that shows a string through rlBabel: start from the buffer, then draw until it says 1."""
    return f"""
        halt
    show:
        CallDLL({slot}, 10, 1181548)
    draw:
        strcpy(strS[1900], "        ")
        CallDLL({slot}, 12, 1181548, 131073)
        goto_if(store <= 1) shown
        goto_unless(store == 2) draw
        strout(strS[1900])
        TextPosX(intC[1])
        goto draw
    shown:
        ret
    """


def body(source, *, debug=False, head=""):
    text = f"{head}\nentrypoint 0\n{source}\n{'seen_end' if debug else 'halt'}\n"
    return assemble(text, file="test", line_markers=debug).scenario.to_body()


class Game:
    """``Game(source, …)`` has scenarios 1, 2 and so on, in memory."""

    def __init__(self, *sources, debug=False, head="", settings=SETTINGS, **options):
        bodies = {n: body(source, debug=debug, head=head) for n, source in enumerate(sources, 1)}
        files = {"SEEN.TXT": build_archive(bodies), "Gameexe.ini": settings.encode("cp932")}
        self.workspace = Workspace.in_memory(files, installed_formats(), options)
        self.catalog = Catalog(self.workspace)
        self.warnings = []

    def messages(self):
        """Those of the scenarios, by id without ``SEEN0001.``."""
        found = (message for message in self.catalog.messages() if message.group.startswith("SEEN"))
        return {message.id.removeprefix("SEEN0001."): message for message in found}

    def texts(self):
        return {id: message.text for id, message in self.messages().items()}

    def translate(self, texts):
        with listening(self.warnings.append):
            return self.catalog.translate(_full(texts))

    def check(self, texts):
        return [(problem.code, problem.severity) for problem in self.catalog.check(_full(texts))]

    def scenario(self, number=1):
        return Novel.find(self.workspace)[0].scenario(number)

    def listing(self):
        return statements(self.scenario())


def _full(texts):
    return {id if id.startswith(("SEEN", "Game")) else f"SEEN0001.{id}": text for id, text in texts.items()}


def statements(scenario):
    lines = (line.strip() for line in disassemble(scenario).splitlines())
    return [line for line in lines if line and not line.startswith((".", "//", "line "))]


def logic(scenario):
    """What a script does apart from showing text. Labels stay, so this also says where jumps land."""
    shows = r"""["']|(br|page|par|spause|ruby|strout|intout|Font\w+|comma|option)\b|,"""
    return [line for line in statements(scenario) if not re.match(shows, line)]
