"""Random scripts of object commands. They keep clear of the places where rlvm is known to be wrong."""

import random

SLOTS, CHILDREN, PARENT = 6, 3, 7
GETTERS = ["Alpha", "Show", "PattNo", "Mono", "Invert", "Light", "Left", "Top"]


def _setter(chance):
    place, level = f"{chance.randint(-20, 140)}, {chance.randint(-20, 100)}", chance.randint(0, 255)
    colour = ", ".join(str(chance.randint(0, 255)) for _ in range(3))
    return chance.choice(
        [
            f"Move(@, {place})",
            f"Left(@, {chance.randint(0, 140)})",
            f"Adjust(@, {chance.randint(0, 7)}, {chance.randint(-9, 9)}, {chance.randint(-9, 9)})",
            f"Alpha(@, {level})",
            f"Show(@, {int(chance.random() < 0.8)})",
            f"PattNo(@, {chance.randint(0, 3)})",
            f"{chance.choice(['Mono', 'Invert', 'Light'])}(@, {level})",
            f"Tint(@, {colour})",
            f"Colour(@, {colour}, {level})",
            f"Composite(@, {chance.randint(0, 1)})",
            f"{chance.choice(['Layer', 'Depth', 'Order'])}(@, {chance.randint(0, 3)})",
            f"DispRect(@, {chance.randint(0, 30) * 2}, {chance.randint(0, 20) * 2}, 80, 60) overload=1",
        ]
    )


def _content(chance):
    maker, name = chance.choice([("OfFile", "doll"), ("OfFile", "tiles"), ("OfDigits", "digits")])
    return f'{maker}(@, "{name}", 1, {chance.randint(0, 130)}, {chance.randint(0, 90)}) overload=2'


def random_script(seed):
    chance, lines = random.Random(seed), ["objBothFreeInitAll"]
    for slot in range(SLOTS):
        lines += [f"objBg{each(chance)}".replace("@", str(slot)) for each in (_content, _setter)]
    lines += [f'grpOpenBg("{chance.choice(["day", "night"])}", 0)']
    lines += [
        f'objOfChildren({PARENT}, {CHILDREN}, "", "", 1, {chance.randint(0, 20)}, {chance.randint(0, 20)})'
    ]
    lines += [f"objChild{_content(chance)}".replace("@", f"{PARENT}, {child}") for child in range(CHILDREN)]
    for _ in range(40):
        slot, other = chance.sample(range(SLOTS), 2)
        child = f"{PARENT}, {chance.randrange(CHILDREN)}"
        kinds = [
            f"obj{_setter(chance)}",
            f"objChild{_setter(chance)}".replace("@", child),
            f"obj{_content(chance)}",
        ]
        kinds += [f"obj{chance.choice(['Free', 'Init', 'FreeInit'])}(@)", f"objCopy(@, {other})"]
        lines.append(chance.choices(kinds, [20, 8, 3, 1, 1])[0].replace("@", str(slot)))
    # rlvm draws nothing for the number 0.
    lines += [f"objChildSetDigits({PARENT}, {child}, {chance.randint(1, 999)})" for child in range(CHILDREN)]
    for slot in range(SLOTS):
        lines.append(f"objSetDigits({slot}, {chance.randint(1, 999)})")
        lines += [f"objGetPos({slot}, intA[0], intA[1])", "DebugMessage(intA[0])", "DebugMessage(intA[1])"]
        lines += [f"objGet{name}({slot});;DebugMessage(store)" for name in GETTERS]
    return ";;".join(lines)
