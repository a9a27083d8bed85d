"""Decoding RealLive's pictures, against Pillow's PNG decoder, and what Play sends, against whole frames."""

import io

import numpy as np
from harness import race, report
from PIL import Image

from oldbytes.core import Picture, Workspace, to_png
from oldbytes.debug import Runnable, Setup
from oldbytes.games.reallive import _lz as lz
from oldbytes.games.reallive._manifest import GAME
from oldbytes.games.reallive._media import Graphic, g00, pdt
from oldbytes.games.reallive._media.layouts import G00File, G00Part, G00Pattern, G00Slot, G00Slots
from oldbytes.games.reallive._sample.illustrated import figures, files, scenery
from oldbytes.studio._views.play.frames import Frames


def grainy(image: Image.Image) -> Picture:
    """Painted art has more noise than the sample's gradients."""
    pixels = np.array(image.convert("RGBA").resize((640, 480)))
    noise = np.random.default_rng(0).integers(-2, 3, (480, 640, 3)) * (pixels[..., 3:] > 0)
    pixels[..., :3] = (pixels[..., :3] + noise).clip(0, 255)
    return Picture(640, 480, pixels.tobytes())


def in_parts(picture: Picture) -> bytes:
    """Type 2 as the game's own tool writes it, in some hundreds of parts."""
    graphic = Graphic.of(picture)
    parts = [
        G00Part(x=x, y=y, has_alpha=1, width=32, height=32, bgra=tile[..., [2, 1, 0, 3]].tobytes())
        for y in range(0, 480, 32)
        for x in range(0, 640, 32)
        if (tile := graphic.rgba[y : y + 32, x : x + 32]).any()
    ]
    sizes = {"width": 640, "height": 480, "region_width": 640, "region_height": 480}
    body = G00Pattern(x=0, y=0, origin_x=0, origin_y=0, parts=parts, **sizes).build()
    block = G00Slots(items=[G00Slot(offset=12, size_bytes=len(body))]).build() + body
    file = G00File.parse(g00.encode(graphic))
    file.packed, file.unpacked_bytes = lz.compress(block, lz.G00_BYTES), len(block)
    return file.build()


def sent_to_the_browser() -> None:
    """Five seconds at the shrine, where a lantern sways and the key cursor bobs."""
    machine = (
        Workspace.in_memory(files(), GAME.formats)
        .document("SEEN.TXT")
        .ability(Runnable)
        .machine(Setup(scene=2))
    )
    for _ in range(3):
        machine.run(1000)
        machine.answer()
    machine.run(1000)
    pictures = [machine.picture(after_ms) for after_ms in range(0, 5000, 140)]

    def send(*, whole: bool) -> int:
        frames, known, size = Frames(), None, 0
        for picture in pictures:
            answer = frames.changes(picture, None if whole else known)
            known, size = answer["frame"], size + sum(len(each["png"]) for each in answer["patches"])
        return size

    times = race({"changes": lambda: send(whole=False), "whole": lambda: send(whole=True)}, rounds=2)
    report(
        "Play: bytes sent for an animated scene, against whole frames", send(whole=False) / send(whole=True)
    )
    report("Play: time to make them, against whole frames", times["changes"] / times["whole"])


def main() -> None:
    scene, portrait = grainy(scenery.dusk().image), grainy(figures.hana(is_glad=False).image)
    few = Image.frombytes("RGBA", (640, 480), scene.pixels).convert("RGB").quantize(256)
    with_palette = G00File(type=1, width=1, height=1, unpacked_bytes=7, packed=b"\xff\1\0abc\xff\0").build()
    indexed = Picture(640, 480, few.tobytes(), bytes(few.getpalette()))
    cases = {
        "G00 type 0": (g00, scene, g00.encode(Graphic.of(scene))),
        "G00 type 1": (g00, indexed, g00.encode(Graphic.of(Picture(640, 480, indexed.rgba())), with_palette)),
        "G00 type 2": (g00, portrait, in_parts(portrait)),
        "PDT10 with alpha": (pdt, portrait, pdt.encode(Graphic.of(portrait))),
    }
    for name, (codec, picture, data) in cases.items():
        png = to_png(picture)
        contenders = {
            "ours": lambda codec=codec, data=data: codec.decode(data).picture.pixels,
            "Pillow": lambda png=png: Image.open(io.BytesIO(png)).load(),
        }
        assert contenders["ours"]() == picture.rgba()
        times = race(contenders, rounds=20)
        report(f"{name}, 640x480 to RGBA, against Pillow's PNG", times["ours"] / times["Pillow"], at_most=2)
    sent_to_the_browser()


if __name__ == "__main__":
    main()
