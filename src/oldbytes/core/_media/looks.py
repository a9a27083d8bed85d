"""Taking a picture that was exported in one of its looks, such as a team's colours, back out of that look."""

from collections import Counter
from dataclasses import replace

from .._model.abilities import Picture


def without_look(picture: Picture, original: Picture) -> Picture:
    """``picture`` with the indices that ``original`` has, if its colours are those of one of the looks.

    The look is told by colours alone, so that it survives any paint program and a change of size.
    """
    tables = original.variants.values()
    varying = [index for index in range(256) if len({table[index] for table in tables}) > 1]
    if not any(index in original.pixels for index in varying):
        return picture
    colours = [b"" if at == picture.transparent else picture.palette[3 * at :][:3] for at in range(256)]
    gained = Counter(colours[index] for index in picture.pixels)
    gained.subtract(colours[index] for index in original.pixels if index not in varying)
    own = bytes(range(256))
    look = max((own, *tables), key=lambda table: sum(gained[c] for c in {colours[table[i]] for i in varying}))
    if look is own:
        return picture
    by_colour = {colours[look[index]]: index for index in reversed(varying)}
    pixels = picture.pixels.translate(bytes(by_colour.get(colours[index], index) for index in own))
    if (picture.width, picture.height) == (original.width, original.height):
        pixels = bytes(
            old if colours[look[old]] == colours[shown] else new
            for old, shown, new in zip(original.pixels, picture.pixels, pixels, strict=True)
        )
    return replace(picture, pixels=pixels)
