"""Each game's own files. What is compressed is mutated both as it is stored and inside."""

import base64
import zlib
from dataclasses import replace

from fuzz.harness import Target, refusable
from oldbytes.games import gamemaker
from oldbytes.games.reallive._assembly import assemble, disassemble
from oldbytes.layout import layout_format

from . import samples
from .examining import examine


def alone(make_files, beside=dict):
    def run(name, content, scratch):
        examine({**beside(), name: content}, name, scratch, original=make_files()[name])

    return Target(make_files, run)


def scenario_code(name, code, scratch):
    scenario = replace(samples.scenarios()[name], data=code)
    with refusable():
        again = assemble(disassemble(scenario)).scenario
        assert again == scenario, "disassembling and assembling changed the scenario"
    examine({name: scenario.to_body()}, name, scratch)


def scenario_archive(name, content, scratch):
    """The index is 80,000 bytes, nearly all zero, so only its first slots are in the input."""
    archive = content[:64].ljust(80_000, b"\0") + content[64:]
    examine({name: archive}, name, scratch)


def _archive_seeds():
    archive = samples.game("reallive")["SEEN.TXT"]
    return {"SEEN.TXT": archive[:64] + archive[80_000:]}


def declared(name, content, scratch):
    record, original = samples.declared()[name]
    examine({name: content}, name, scratch, [layout_format(record)], original)
    assert record.parse(content).build() == content, "parse and build changed the bytes"


def save_content(name, content, scratch):
    data = zlib.compress(content + b"\0")
    data = base64.b64encode(data) if name == "base64" else data
    assert (unwrapped := gamemaker.unwrap(data)).rewrap(unwrapped.content) == data
    examine({name: data}, name, scratch)


def _saves():
    text = b'{"hp": 5.0, "bag": [1.0]}'
    return {
        **samples.game("gamemaker"),
        "bare": text,
        "framed": b"SAVE" + len(text).to_bytes(4, "little") + text + b"#" + b"ab" * 20 + b"#\0",
        "secure": b"ab" * 20 + base64.b64encode(text),
        "ds_map": b"9301000001000000010000000100000061020000000200000005000000070000002A000000",
    }


def _save_contents():
    return dict.fromkeys(("zlib", "base64"), gamemaker.unwrap(samples.game("gamemaker")["slot1.sav"]).content)


def _streams():
    server, client = gamemaker.ServerConnection(), gamemaker.ClientConnection()
    streams = {"ClientConnection": b"", "ServerConnection": b""}
    for _ in range(3):
        for sender, receiver in ((server, client), (client, server)):
            sender.send(b"hello")
            receiver.receive(data := sender.outgoing())
            streams[type(receiver).__name__] += data
    return {**streams, "PacketDecoder": gamemaker.encode_packet(b"one") + gamemaker.encode_packet(b"")}


def packets(name, stream, scratch):
    def payloads(size):
        decoder, found = getattr(gamemaker, name)(), []
        try:
            for at in range(0, len(stream), size):
                found += decoder.receive(stream[at : at + size])
            decoder.finish()
        except gamemaker.ProtocolError as error:
            return [*found, *error.packets, None]
        return found

    assert payloads(3) == payloads(len(stream) + 1), "the packets depend on how the stream was split"
    with refusable():
        gamemaker.decode_datagram(stream)


def _actor_files():
    return {name: data for name, data in samples.game("actors").items() if name.endswith(".xml")}


def actor_xml(name, content, scratch):
    examine({**_actor_files(), name: content}, name, scratch, original=_actor_files()[name])


def _codes():
    return {name: scenario.data for name, scenario in samples.scenarios().items()}


TARGETS = {
    "kingdoms-files": alone(samples.kingdoms_files),
    "kingdoms-game": alone(samples.kingdoms_game, samples.kingdoms_game),
    "dungeon": alone(samples.dungeon_files),
    "scenario": alone(samples.scenario_bodies),
    "scenario-code": Target(_codes, scenario_code),
    "scenario-archive": Target(_archive_seeds, scenario_archive),
    "layout": Target(lambda: {name: data for name, (_, data) in samples.declared().items()}, declared),
    "gamemaker-save": alone(_saves),
    "gamemaker-content": Target(_save_contents, save_content),
    "gamemaker-packets": Target(_streams, packets),
    "actors": Target(_actor_files, actor_xml),
}
