"""The XML tokeniser of the actor projects, and the edits that rest on its positions."""

from fuzz.harness import Target
from oldbytes.games.actors._xml import Coding, Draft, Markup, Style, read_document

from . import samples

_ODD = """<?xml version="1.0" encoding="{}"?>
<!DOCTYPE World [<!ENTITY a "x]>"> <!-- ' --> ]>
<World name='café &amp; &#x8336;'><!-- <!-- --><?tool?>
 <Music><![CDATA[a<b]]></Music><é b = "&a;"/><Music> two </Music>
</World>"""


def _seeds():
    odd = {name: _ODD.format(name).encode(name) for name in ("utf-8", "cp1252", "gbk", "utf-16", "utf-32-be")}
    return {**odd, "ball": samples.game("actors")["Assets/Actors/ball.xml"]}


def markup(name, content, scratch):
    coding = Coding.of(content)
    units = coding.units(content)
    assert coding.data(units) == content
    root = read_document(Markup(units, coding))
    list(root.unknown_entities())
    for element in root.walk():
        for key, value in element.attributes.items():
            assert coding.unescape(units[slice(*element.attribute_spans(key)[1])]) == value
    draft, text = Draft(root, Style.of(root)), "<é\"'&茶>"
    for step in list(root.steps())[:3]:
        draft.set_attribute([step], "new", text)
        draft.set_text([step], text)
        assert draft.find([step]).attributes["new"] == draft.find([step]).text == text
    draft.add((), "Copy", next(iter(root.children), None))
    draft.remove([next(iter(draft.root.steps()))])
    assert len(draft.root.children) == len(root.children)


TARGETS = {"actors-markup": Target(_seeds, markup)}
