"""The title, the buttons, the text window and what else stands in front of the scenery."""

from .paint import Painting, box, oval
from .scenery import lantern

_GOLD = "#f2c879"


def logo() -> Painting:
    art = Painting(480, 120)
    art.glow(240, 60, 240, "#070b24e0", 60)
    art.write(240, 48, "Lantern Night", 58, ("#fff", "#fff3c4", "#ffb45c", "#ff8a3c"), spacing=2)
    art.write(240, 98, "A SAMPLE NOVEL", 13, _GOLD, spacing=6)
    for x in 80, 340:
        art.stroke([(x, 98), (x + 60, 98)], _GOLD, 1)
    return art


def panel(width: int, height: int, fill: str | tuple[str, ...], edge: str, radius: int = 10) -> Painting:
    art, outline = Painting(width, height), box(1.5, 1.5, width - 3, height - 3, radius)
    art.fill(outline, fill)
    art.stroke([*outline, outline[0]], edge, 1.4)
    return art


def buttons(width: int, label: str = "") -> list[Painting]:
    """At rest, under the pointer and pressed."""
    looks = (
        (("#1a2050d8", "#0c1030d8"), "#f2c879a0", "#fff3dc"),
        (("#c8642cf0", "#8c3428f0"), "#ffe9b0", "#fff"),
        (("#6c2420f0", "#8c3428f0"), _GOLD, _GOLD),
    )
    arts = [panel(width, 40, fill, edge, 18) for fill, edge, _ in looks]
    for art, (_, _, ink) in zip(arts, looks, strict=True):
        art.write(width / 2, 20, label, 19, ink, spacing=1.5)
    return arts


def window_frame(width: int, height: int) -> Painting:
    art = panel(width, height, "#0000", "#f2c879c0")
    for x in 12, width - 12:
        for y in 12, height - 12:
            art.fill(oval(x, y, 3.5, squareness=1), "#f2c879c0")
    return art


def key_cursor(frames: int, size: int) -> Painting:
    """Its frames lie side by side."""
    art = Painting(frames * size, size)
    for frame in range(frames):
        x, y = (frame + 0.5) * size, 3 + abs(frames / 2 - frame)
        art.fill([(x - 6, y), (x + 6, y), (x, y + 8)], _GOLD)
    return art


def flame(size: float) -> Painting:
    art = Painting(120, 120)
    lantern(art, 60, 60, size)
    return art
