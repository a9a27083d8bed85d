import pytest

HEADER_ENTRY = "struct HeaderEntry { char name[9]; long offset; };\n"


@pytest.fixture
def files(tmp_path):
    def write(contents):
        for name, content in contents.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())

    return write


@pytest.fixture
def layout(cli, tmp_path):
    """``layout(source, *options)`` runs ``c layout`` on a file with that content."""

    def run(source, *options, status=0, name="game.h"):
        (tmp_path / name).write_bytes(source if isinstance(source, bytes) else source.encode())
        return cli("c", "layout", tmp_path / name, *options, status=status)

    return run


@pytest.fixture
def sizes(layout):
    """The size of the struct ``S`` by ABI."""

    def run(source, *options, **keywords):
        found = layout(source, "--struct", "S", "--json", *options, **keywords).json
        return {abi: placed["size"] for abi, placed in found["abis"].items()}

    return run
