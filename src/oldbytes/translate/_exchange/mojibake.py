"""The traces that another program leaves in a text by taking it for another encoding, or for a date.

The file is sound by then, so only the text itself can tell.
"""

import re
import unicodedata

_CONTINUATION = f"[\x80-\xbf{bytes(range(0x80, 0xA0)).decode('cp1252', 'ignore')}]"
_TRACES = {
    "question marks for letters, as a sheet saved as plain CSV gets; save it as CSV UTF-8": re.compile(
        r"(?<![\w?!.])\?{4}|\?\? \?\?|[A-Za-z]\?++[a-z]"
    ),
    "the look of UTF-8 that was opened in another encoding; open the file as UTF-8": re.compile(
        f"[ÂÃÄÅÐÑ]{_CONTINUATION}|[âã]{_CONTINUATION}{{2}}|[縺繧繝].{{1,4}}[縺繧繝]"
    ),
    "the look of accents that were read as Shift JIS; save the file as UTF-8": re.compile(
        "[a-z][\u4e00-\u9fff\uff61-\uff9f][a-z ]"
    ),
}
_MONTH = "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)"
_DATE = re.compile(
    rf"\d\d?-{_MONTH}|{_MONTH}-\d\d|(?P<year>\d\d?[./]\d\d?[./](?:\d\d){{1,2}}|\d{{4}}-\d\d-\d\d)"
)
"""What becomes of ``1/2`` or ``3-4``. One with a year is no damage where the original has a year."""
_IN_ANY_TRACE = re.compile("[?ÂÃÄÅÐÑâã\u4e00-\u9fff\uff61-\uff9f]")


def damage_in(text: str, original: str) -> str | None:
    """What ``text`` has, and what to do about it, unless the game's ``original`` looks the same."""
    if (
        text != original
        and (date := _DATE.fullmatch(text))
        and not (date["year"] and re.search(r"\d{4}", original))
    ):
        return "the look of a date that a spreadsheet made; put an apostrophe before what you typed"
    if re.fullmatch(r"0\d+|\d+\.\d*0", original) and text == f"{float(original):.15g}":
        return "the look of a number that a spreadsheet shortened; put an apostrophe before what you typed"
    for advice, trace in _TRACES.items() if _IN_ANY_TRACE.search(text) else ():
        # A Japanese text has full-width question marks where its translation has plain ones.
        if trace.search(text) and not trace.search(f"{original}\n{unicodedata.normalize('NFKC', original)}"):
            return advice
    return None
