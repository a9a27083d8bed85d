"""Pictures and texts as the files that people edit, and back."""

from contextlib import suppress

from oldbytes.core import FormatError, InvalidValueError, decode_text, to_png

from .._bitmaps import SIZE_BYTES, Bitmap, Colouring, Form, usual_form
from .._layouts import ENCODING
from .._runs import compress
from ._notes import Facts, Notes, spell_bytes

PICTURE_SUFFIXES = (".png", ".bmp", ".gif")


def export_picture(bitmap: Bitmap, colouring: Colouring, facts: Facts, *, solid: bool = False) -> bytes:
    """The PNG file. What it would lose in a trip through RGB is added to ``facts``."""
    picture = colouring.picture(bitmap, solid=solid)
    if twins := colouring.twins(picture):
        facts["twins"] = spell_bytes(twins)
    return to_png(picture)


def export_entry_picture(payload: bytes, colouring: Colouring, facts: Facts) -> bytes:
    """The same for an archive's entry, whose form has to be noted too."""
    usual = usual_form(colouring.file)
    bitmap = Bitmap.decode(payload, usual)
    if bitmap.form is not usual:
        facts["form"] = bitmap.form.value
    if bitmap.fills_screen:
        facts["solid"] = True
    if bitmap.form is Form.COMPRESSED and compress(bitmap.pixels) != payload[SIZE_BYTES:]:
        facts["encoded"] = spell_bytes(payload)
    return export_picture(bitmap, colouring, facts, solid=bitmap.fills_screen)


def import_entry_picture(image: bytes, colouring: Colouring, notes: Notes, *, rebuild: bool) -> bytes:
    form = notes.get("form", usual_form(colouring.file).value)
    if form not in list(Form):
        raise notes.wrong("form", " or ".join(Form))
    bitmap = colouring.bitmap(image, Form(form), solid=notes.get("solid", False), twins=notes.binary("twins"))
    if not rebuild and (encoded := notes.binary("encoded")):
        with suppress(FormatError):
            if Bitmap.decode(encoded) == bitmap:
                return encoded
    return bitmap.encode()


def export_text(payload: bytes, facts: Facts) -> bytes:
    """UTF-8, with the line ends that it has."""
    if b"\n" in payload and b"\r\n" not in payload:
        facts["keep_line_ends"] = True
    return payload.decode(ENCODING).encode()


def import_text(file: bytes, notes: Notes) -> bytes:
    """To the game a lone line feed is not a line's end, so a file that has nothing else gets CR LF back."""
    text = decode_text(file, ENCODING)
    if "\r\n" not in text and not notes.get("keep_line_ends", False):
        text = text.replace("\n", "\r\n")
    try:
        return text.encode(ENCODING)
    except UnicodeEncodeError as error:
        raise InvalidValueError(
            f"the game has one byte for each character, and {text[error.start]!r} is not in Latin-1; "
            "use another, or save the file in the font's own code page",
            line=text.count("\n", 0, error.start) + 1,
            code="unencodable",
        ) from None
