"""Pictures and texts as the files that people edit, and back."""

import posixpath
import re
import unicodedata
import zlib
from collections.abc import Iterable
from contextlib import suppress

from oldbytes.core import (
    FormatError,
    InvalidValueError,
    Problem,
    UnsupportedError,
    decode_text,
    open_image,
    refuse,
    to_png,
    warn,
)

from .._documents.translated import lost_translations
from .._format.bitmaps import SIZE_BYTES, Bitmap, Colouring, Form, usual_form
from .._format.layouts import ENCODING
from .._format.rle import compress
from .notes import Facts, Notes, spell_bytes

PICTURE_SUFFIXES = (".png", ".bmp", ".gif")
_SAVE_INSTEAD = {
    **dict.fromkeys((".jpg", ".jpeg", ".webp", ".tga", ".tif", ".tiff", ".pcx"), "PNG"),
    **dict.fromkeys((".mp3", ".ogg", ".flac", ".aif", ".aiff", ".m4a"), "WAV"),
    **dict.fromkeys((".xlsx", ".xls", ".ods", ".tsv"), "CSV"),
}


def refuse_unconverted(files: Iterable[str]) -> None:
    """A picture, sound or table that was saved in another format must not pass for a deleted one."""
    for file in files:
        if wanted := _SAVE_INSTEAD.get(posixpath.splitext(file)[1].lower()):
            raise UnsupportedError(
                f"pack does not read this format; save it as {wanted}, or remove it", file=file
            )


def export_picture(bitmap: Bitmap, colouring: Colouring, facts: Facts, *, solid: bool = False) -> bytes:
    """The PNG file. What it would lose in a trip through RGB is added to ``facts``."""
    picture = colouring.picture(bitmap, solid=solid)
    if twins := colouring.twins(picture):
        facts["twins"] = spell_bytes(twins)
    if picture.has_transparency != colouring.is_cut_out:
        facts["cut_out"] = picture.has_transparency
    return to_png(picture)


def import_picture(
    image: bytes, colouring: Colouring, notes: Notes, form: Form = Form.PLAIN, *, solid: bool = False
) -> Bitmap:
    cut_out = notes.get("cut_out", colouring.is_cut_out)
    return colouring.bitmap(image, form, solid=solid, twins=notes.binary("twins"), cut_out=cut_out)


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
    bitmap = import_picture(image, colouring, notes, Form(form), solid=notes.get("solid", False))
    if not rebuild and (encoded := notes.binary("encoded")):
        with suppress(FormatError):
            if Bitmap.decode(encoded) == bitmap:
                return encoded
    return bitmap.encode()


def refuse_doubtful_flattening(image: bytes, colouring: Colouring) -> None:
    """For a picture of which nothing notes whether it had transparent pixels, as half of the buttons do."""
    if colouring.is_cut_out or open_image(image).has_transparency_data:
        return
    if not colouring.picture(colouring.bitmap(image, Form.PLAIN, cut_out=False)).has_transparency:
        message = (
            "it has no alpha channel, and this folder is too old to say whether the picture had transparent "
            "parts; save it with alpha, or paint its background #ff00ff"
        )
        refuse(Problem("no-transparency", "error", message))


def export_text(payload: bytes, facts: Facts) -> bytes:
    """UTF-8, with the line ends that it has."""
    if (ends := set(re.findall(rb"\r\n?|\n", payload))) - {b"\r\n"}:
        facts["line_ends"] = "lf" if ends == {b"\n"} else "mixed"
    return payload.decode(ENCODING).encode()


def import_text(file: bytes, notes: Notes) -> bytes:
    """To the game a lone line feed is not a line's end, so the text gets back the line ends that it had."""
    text, ends = unicodedata.normalize("NFC", decode_text(file)), notes.get("line_ends", "crlf")
    if ends not in ("crlf", "lf", "mixed"):
        raise notes.wrong("line_ends", "crlf, lf or mixed")
    if ends != "mixed" or "\r" not in text:
        text = re.sub(r"\r\n?|\n", "\n" if ends == "lf" else "\r\n", text)
    try:
        data = text.encode(ENCODING)
    except UnicodeEncodeError as error:
        raise InvalidValueError(
            f"the game has one byte for each character, and {text[error.start]!r} is not in Latin-1; "
            "write the Latin-1 character whose glyph the font draws as that",
            line=text.count("\n", 0, error.start) + 1,
            code="unencodable",
        ) from None
    if "translated" in notes and notes.get("translated", 0) != zlib.crc32(data):
        warn(lost_translations())
    return data
