"""The portraits. Each has two patterns: at rest, and glad."""

from .paint import Painting, box, curve, mirrored, oval
from .scenery import lantern

_INK = "#2a1c30"
_KIMONO = (
    "112,190 112,190 62,208 40,250 14,400 14,400 246,400 246,400 220,250 198,208 148,190 148,190 130,232"
)
_TAIL_TIP = (
    "214,84 214,84 222,130 243,166 243,166 222,156 222,156 212,176 212,176 200,154 200,154 "
    "180,168 180,168 180,132"
)
_FOX_HEAD = "110,46 164,60 174,100 194,122 194,122 156,150 110,168 64,150 26,122 26,122 46,100 56,60"
_FRINGE = (
    "130,16 200,32 204,110 192,176 192,176 182,120 174,82 174,82 168,102 168,102 152,92 146,70 "
    "146,70 138,104 138,104 120,94 112,70 112,70 102,102 102,102 90,94 86,82 86,82 78,120 68,176 "
    "68,176 56,110 60,32"
)


def hana(*, is_glad: bool) -> Painting:
    art, middle = Painting(260, 400), 130
    hair, skin, cloth = ("#3a2c55", "#221a38"), ("#ffe6d2", "#fbd0b8"), ("#3f5fa8", "#232f66")
    art.fill(
        curve("130,14 204,30 214,120 218,186 176,196 84,196 42,186 46,120 56,30"), ("#2c2246", "#181228")
    )
    art.fill(box(115, 150, 30, 70), ("#dfa08f", "#fbd0b8"))
    art.fill(curve(_KIMONO), cloth)
    for x, y in (66, 262), (48, 352), (190, 246), (212, 340), (98, 290), (168, 296), (84, 226):
        for a, b in (0, -5), (4.8, -1.5), (3, 4), (-3, 4), (-4.8, -1.5):
            art.fill(oval(x + a, y + b, 3), "#dfe6ff90")
    art.fill([(112, 186), (130, 232), (148, 186)], "#f6c6ae")
    art.stroke([(110, 188), (132, 238)], "#f6f0ea", 9)
    art.stroke([(150, 188), (130, 234), (98, 306)], "#f6f0ea", 9)
    art.fill(box(76, 304, 108, 48, 5), ("#f0a03c", "#d0682c"))
    art.stroke([(76, 328), (184, 328)], "#9c2f3a", 4)
    sleeve = curve("74,250 74,320 64,400", closed=False)
    art.stroke(sleeve, "#1a2250", 2)
    art.stroke(mirrored(sleeve, middle), "#1a2250", 2)
    art.fill(curve("130,40 192,56 190,128 166,164 130,180 94,164 70,128 68,56"), skin)
    for side in -1, 1:
        x = middle + 27 * side
        art.glow(x + 9 * side, 139, 21, "#ff8a8aa0", 13)
        if is_glad:
            art.stroke(curve(f"{x - 12},123 {x - 5},112 {x + 5},112 {x + 12},123", closed=False), _INK, 3)
        else:
            art.fill(oval(x, 119, 12, 11), "#fff")
            art.fill(oval(x - side, 119, 9, 12), ("#3a1e30", "#8a4630", "#e8a04c"))
            art.fill(oval(x - side, 118, 4, 6), _INK)
            art.fill(oval(x - 4, 114, 3), "#fff")
            art.stroke(curve(f"{x - 14},116 {x - 7},106 {x + 7},106 {x + 14},116", closed=False), _INK, 3.4)
    art.stroke([(130, 135), (129, 139)], "#d99a86", 1.5)
    if is_glad:
        art.fill(curve("120,149 120,149 130,151 140,149 140,149 136,162 124,162"), ("#a8384a", "#f08080"))
    else:
        art.stroke(curve("122,152 130,157 138,152", closed=False), "#b0585a", 1.8)
    art.fill(curve(_FRINGE), hair)
    art.stroke(curve("86,58 108,42 152,42 174,58", closed=False), "#8f7cc060", 6)
    for a, b in (0, -9), (8.6, -2.8), (5.3, 7.3), (-5.3, 7.3), (-8.6, -2.8):
        art.fill(oval(186 + a, 62 + b, 7), ("#ff8f8f", "#e0485c"))
    art.fill(oval(186, 62, 4), "#ffe08a")
    art.stroke([(130, 318), (130, 336)], _INK, 2)
    lantern(art, 130, 364, 30)
    art.fill(box(116, 331, 28, 6, 2), _INK)
    for y in 350, 364, 378:
        art.stroke(curve(f"109,{y} 130,{y + 4} 151,{y}", closed=False), "#d0682c70", 1)
    return art


def fox(*, is_glad: bool) -> Painting:
    art, middle = Painting(260, 300), 110
    fur, cream = ("#f7973c", "#d85a26"), ("#fff8ec", "#f3d9bc")
    art.glow(130, 160, 130, "#ffb05050", 140)
    art.fill(curve("140,296 236,286 262,190 222,130 214,84 214,84 172,140 184,220 140,250"), fur)
    art.fill(curve(_TAIL_TIP), cream)
    art.fill(curve("110,120 154,150 166,220 186,296 150,300 70,300 34,296 54,220 66,150"), fur)
    art.fill(curve("110,130 148,160 138,214 110,256 110,256 82,214 72,160"), cream)
    halves = (
        (curve("80,236 100,244 104,300 74,300"), ("#d85a2600", "#4a2430", "#3a1c2a")),
        (curve("52,92 42,50 48,8 48,8 84,30 104,62"), ("#4a2430", "#f08a36", "#f7973c")),
        (curve("60,78 54,52 56,28 56,28 76,44 88,64"), ("#ffd9c0", "#f0a890")),
    )
    for path, paint in halves:
        art.fill(path, paint)
        art.fill(mirrored(path, middle), paint)
    art.fill(curve("76,154 110,168 144,154 148,168 110,184 72,168"), "#c02f40")
    art.fill(oval(110, 186, 8), ("#ffe9a0", "#d9962c"))
    art.fill(curve(_FOX_HEAD), ("#f9a244", "#ee7c30"))
    cheek = curve("26,122 26,122 66,112 96,124 110,146 110,146 111,166 111,166 64,151")
    art.fill(cheek, cream)
    art.fill(mirrored(cheek, middle), cream)
    for side in -1, 1:
        x = middle + 29 * side
        art.fill(oval(x - 6 * side, 84, 6, 3.5), "#fff3dc")
        if is_glad:
            art.stroke(curve(f"{x - 11},109 {x - 4},98 {x + 4},98 {x + 11},109", closed=False), _INK, 3)
        else:
            art.fill(oval(x, 105, 7, 9), (_INK, "#6a3428"))
            art.fill(oval(x - 2, 101, 2.6), "#fff")
        art.stroke(curve(f"110,146 {110 + 5 * side},154 {110 + 14 * side},149", closed=False), _INK, 1.6)
    art.fill(curve("100,134 120,134 113,147 107,147"), _INK)
    return art
