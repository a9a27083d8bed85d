"""What a new project writes in place of punctuation that the game lacks."""

_PLAINER = {
    "«»„“”": '"',
    "‹›‚‘’ʼ": "'",
    "‐‑–—−": "-",
    "…": "...",
    "\u00a0\u2009\u202f": " ",
    "\u00ad\u200b¡¿": "",
    "【": "[",
    "】": "]",
    # A substitute is itself replaced in a game that lacks even these.
    "\"',()": "",
    "-": " ",
    ":;": ".",
}
_BY_LANGUAGE = {"en": {"—": "--"}}
_WIDE_LANGUAGES = ("ja", "ko", "zh")
_WIDE_PUNCTUATION = "“”‘’—…"


def usual_substitutes(language: str) -> dict[str, str]:
    base = language.partition("-")[0]
    table = {character: text for characters, text in _PLAINER.items() for character in characters}
    kept = _WIDE_PUNCTUATION if base in _WIDE_LANGUAGES else ""
    return {old: new for old, new in (table | _BY_LANGUAGE.get(base, {})).items() if old not in kept}
