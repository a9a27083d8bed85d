"""What artists and translators bring to Seven Kingdoms: a sprite's sheet, and a gettext catalogue."""

import polib

from fuzz.harness import Target
from oldbytes.translate import Catalog

from . import samples
from .examining import opened

_SPRITE, _CATALOGUE = "SPRITE/SPARK.SPR", "locale/de/LC_MESSAGES/7kaa.mo"


def _seeds():
    catalogue = polib.MOFile()
    catalogue.metadata = {"Content-Type": "text/plain; charset=UTF-8"}
    catalogue.append(polib.MOEntry(msgid="Treasury", msgstr="Schätze"))
    catalogue.append(polib.MOEntry(msgid="Your King", msgid_plural="Kings", msgstr_plural={0: "a", 1: "b"}))
    sheet = opened(samples.game("seven-kingdoms")).document(_SPRITE).sheet()
    return {"sheet": sheet, "catalogue": catalogue.to_binary()}


def bring(seed, content, scratch):
    files = samples.game("seven-kingdoms")
    if seed == "sheet":
        opened(files).document(_SPRITE).replace_sheet(content)
    else:
        workspace = opened({**files, _CATALOGUE: content}, language="de")
        catalog = Catalog(workspace, documents=[workspace.document("RESOURCE/HELP.RES")])
        catalog.translate({"HELP.CROWN.title": "Dein Herr"})


TARGETS = {"kingdoms-art": Target(_seeds, bring)}
