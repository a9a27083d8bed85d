"""Generated code for self-contained records."""


def compile_layout(layout):
    return None
