"""The backends of the views of pictures, palettes, fonts, animations, sounds and an archive's members."""

import io
from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

from PIL import ImageOps

from oldbytes.core import (
    Document,
    Frame,
    HasAnimations,
    HasFont,
    HasGlyphs,
    HasPalette,
    HasPicture,
    HasSheet,
    HasSound,
    InvalidValueError,
    Picture,
    Transaction,
    Type,
    UnsupportedError,
    chain_paths,
    open_image,
    to_gif,
    to_png,
    write_palette,
)
from oldbytes.core._model.documents import UNKNOWN

from .._panes.asset_names import members_of
from .._panes.assets import describe_asset
from .._wire import Json

T = TypeVar("T")

_DARKEST_ON_BLACK = 3 * 80
"""As the mean sum of red, green and blue."""
_NOTHING = Picture(1, 1, b"\0", b"\0\0\0", transparent=0)


def ability_of(document: Document, protocol: Callable[..., T]) -> T:
    """Asked at each call, since an edit can take an ability away."""
    able = document.ability(protocol)
    if able is None:
        raise UnsupportedError(f"this cannot be done with a {document.format.title}", file=document.name)
    return able


def png_of(picture: Picture, variant: str | None = None) -> bytes:
    """For showing: an empty picture, such as the glyph of a space, becomes one clear pixel."""
    if not picture.pixels:
        return to_png(_NOTHING)
    return to_png(picture, variant if variant in picture.variants else None)


def _variants(pictures: Sequence[Picture]) -> list[Json]:
    """The looks that make a difference to these pictures, each with a colour to stand for it."""
    for picture in pictures:
        if not (tables := picture.variants.values()):
            continue
        varying = [index for index in sorted(set(picture.pixels)) if any(t[index] != index for t in tables)]
        if varying:
            shades = {name: table[varying[len(varying) // 2]] for name, table in picture.variants.items()}
            return [
                {"name": name, "colour": f"#{picture.palette[3 * at :][:3].hex()}"}
                for name, at in shades.items()
            ]
    return []


def _colour_count(picture: Picture) -> int:
    if picture.is_indexed:
        return len(set(picture.pixels) - {picture.transparent})
    return len(set(memoryview(picture.pixels).cast("I")))


class _Backend:
    def __init__(self, document: Document) -> None:
        self._document = document


class PictureBackend(_Backend):
    def facts(self) -> Json:
        picture = ability_of(self._document, HasPicture).picture()
        return {
            "width": picture.width,
            "height": picture.height,
            "colours": _colour_count(picture),
            "variants": _variants([picture]),
        }

    def picture(self, variant: str | None = None) -> bytes:
        return png_of(ability_of(self._document, HasPicture).picture(), variant)

    def replace(self, file: bytes) -> Transaction:
        return ability_of(self._document, HasPicture).replace_picture(file)


class PaletteBackend(_Backend):
    def colours(self) -> list[str]:
        palette = ability_of(self._document, HasPalette).palette()
        return [f"#{palette[start : start + 3].hex()}" for start in range(0, len(palette), 3)]

    def file(self) -> bytes:
        return write_palette(ability_of(self._document, HasPalette).palette())

    def replace(self, file: bytes) -> Transaction:
        return ability_of(self._document, HasPalette).replace_palette(file)

    def set_colour(self, index: int, colour: str) -> Transaction:
        palette = bytearray(ability_of(self._document, HasPalette).palette())
        if not 0 <= index < len(palette) // 3:
            raise InvalidValueError(f"expected a colour from 0 to {len(palette) // 3 - 1}, found {index}")
        palette[3 * index : 3 * index + 3] = bytes.fromhex(str(Type("colour").accept(colour))[1:7])
        with self._document.workspace.edit(f"Set colour {index}: {self._document.name}") as transaction:
            self.replace(write_palette(bytes(palette)))
        return transaction


class MembersBackend(_Backend):
    """A ``member`` is the path of one from the root of the file."""

    def _open(self, member: str) -> Document:
        return self._document.workspace.document(self._document.file)[member].open()

    def members(self, start: int, count: int) -> Json:
        document, members = self._document, members_of(self._document)
        paths = {chain_paths(document.path, each.path): each.name for each in members[start:][:count]}
        items = [
            {"file": document.file, "member": path, "name": name, **describe_asset(partial(self._open, path))}
            for path, name in paths.items()
        ]
        return {"total": len(members), "items": items}

    def picture(self, member: str) -> bytes:
        return png_of(ability_of(self._open(member), HasPicture).picture())

    def replace_member(self, member: str, file: bytes) -> Transaction:
        document = self._open(member)
        if document.format is UNKNOWN:
            return document.replace(file)
        if picture := document.ability(HasPicture):
            return picture.replace_picture(file)
        if palette := document.ability(HasPalette):
            return palette.replace_palette(file)
        return ability_of(document, HasSound).replace_sound(file)


class FontBackend(MembersBackend):
    def measure(self, text: str) -> Json:
        picture = ability_of(self._document, HasFont).render_text(text)
        ink = [sum(picture.palette[3 * at :][:3]) for at in picture.pixels if at != picture.transparent]
        is_dark = sum(ink) < len(ink) * _DARKEST_ON_BLACK
        return {"width": picture.width, "height": picture.height, "darkInk": is_dark}

    def line(self, text: str) -> bytes:
        return png_of(ability_of(self._document, HasFont).render_text(text))

    def missing(self, text: str) -> Json | None:
        """None if the font takes no new glyphs."""
        font = self._document.ability(HasGlyphs)
        return {"inText": font.missing_letters(text), "inFont": font.missing_letters()} if font else None


class SoundBackend(_Backend):
    def wave(self) -> bytes:
        return ability_of(self._document, HasSound).sound()

    def size(self) -> int:
        return len(self.wave())

    def replace(self, file: bytes) -> Transaction:
        return ability_of(self._document, HasSound).replace_sound(file)


class AnimationBackend(_Backend):
    _kept: tuple[tuple[str, int], Sequence[Frame]] | None = None

    def _frames(self, animation: str) -> Sequence[Frame]:
        key = animation, self._document.workspace.revision
        if self._kept is None or self._kept[0] != key:
            self._kept = key, ability_of(self._document, HasAnimations).frames(animation)
        return self._kept[1]

    def _frame(self, animation: str, index: int) -> Frame:
        frames = self._frames(animation)
        if not 0 <= index < len(frames):
            raise InvalidValueError(f"{animation} has no frame {index}", file=self._document.name)
        return frames[index]

    def names(self) -> Sequence[str]:
        return ability_of(self._document, HasAnimations).animations()

    def has_sheet(self) -> bool:
        return self._document.ability(HasSheet) is not None

    def sheet(self) -> bytes:
        return ability_of(self._document, HasSheet).sheet()

    def replace_sheet(self, file: bytes) -> Transaction:
        return ability_of(self._document, HasSheet).replace_sheet(file)

    def facts(self, animation: str) -> Json:
        frames = self._frames(animation)
        return {
            "animation": animation,
            "frames": [
                {"x": x, "y": y, "width": picture.width, "height": picture.height, "milliseconds": time}
                for picture, x, y, time, *_ in frames
            ],
            "variants": _variants([frame.picture for frame in frames]),
        }

    def frame(self, animation: str, index: int, variant: str | None) -> bytes:
        return png_of(self._frame(animation, index).picture, variant)

    def gif(self, animation: str, variant: str | None) -> bytes:
        return to_gif(self._frames(animation), variant)

    def replace(self, animation: str, index: int, file: bytes) -> Transaction:
        """Replace the member that a frame shows. ``file`` is the frame as it is seen, mirrored or not."""
        frame = self._frame(animation, index)
        if frame.member is None:
            raise UnsupportedError(
                "its format does not say which member holds this frame; drop the file on that member",
                file=self._document.name,
            )
        able = ability_of(self._document[frame.member].open(), HasPicture)
        return able.replace_picture(_mirrored(file) if frame.is_mirrored else file)


def _mirrored(file: bytes) -> bytes:
    """A palette and its transparency stay as they are."""
    mirrored = io.BytesIO()
    ImageOps.mirror(open_image(file)).save(mirrored, "PNG")
    return mirrored.getvalue()
