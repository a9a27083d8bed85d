"""Modules Bgm, Pcm, Se and Koe."""

from collections.abc import Callable
from functools import partial
from typing import Literal

from oldbytes.debug import Playing, ScriptError

from ...engine import Engine
from ...engine.assets import file_name
from ...engine.effects import Effect, Sleep
from ...engine.mixer import FULL, MUSIC, VOICE, Track
from ...engine.stage.motion import Motion
from ..declaring import opcode
from ..settings import is_speaker_voiced

_NUMBERED, _SPARE = range(16), range(16, 24)
_SETTINGS = {MUSIC: "Bgm", VOICE: "Koe", "effect": "Pcm", "interface": "Se"}


def _effect(number: int) -> str:
    if not 0 <= number <= _SPARE[-1]:
        raise ScriptError(f"there is no sound channel {number}: they are 0 to {_SPARE[-1]}", code="bad-index")
    return f"effect {number}"


def _start(
    engine: Engine,
    channel: str,
    name: str,
    *,
    loops: bool = False,
    fade_ms: int = 0,
    from_frame: int = 0,
    loop_frame: int = 0,
) -> None:
    kind: Literal["sound", "voice"] = "voice" if channel == VOICE else "sound"
    assets, mixer, now_ms = engine.assets, engine.mixer, engine.clock.now_ms
    assets.require(kind, name)
    length_ms, rate = assets.length(kind, name)
    from_ms = min(from_frame * 1000 // rate, length_ms)
    loop_ms = min(loop_frame * 1000 // rate, length_ms)
    fade = Motion(0, 255, now_ms, fade_ms) if fade_ms > 0 else FULL
    mixer.started += 1
    mixer.put(
        channel,
        Track(kind, name, mixer.started, now_ms, from_ms, length_ms, loop_ms if loops else None, fade),
    )


def left_ms(engine: Engine, channel: str) -> int:
    """Until a channel falls silent. A loop is not waited for."""
    track = engine.mixer.playing(channel, now_ms := engine.clock.now_ms)
    return end_ms - now_ms if track and (end_ms := track.end_ms) is not None else 0


def audible(engine: Engine, now_ms: int) -> list[Playing]:
    mixer, options, heard = engine.mixer, engine.options, []
    for channel in mixer.tracks:
        if (track := mixer.playing(channel, now_ms)) and track.paused_ms is None:
            kind = _SETTINGS.get(channel.partition(" ")[0], "Pcm")
            levels = [mixer.volume(channel, now_ms), track.fade.value(now_ms), options.get(f"{kind}VolMod")]
            if channel == MUSIC and options.get("BgmKoeFade") and mixer.playing(VOICE, now_ms):
                levels.append(options.get("BgmKoeFadeVol"))
            volume = float(bool(options.get(f"{kind}Enabled")))
            for level in levels:
                volume *= min(max(level, 0), 255) / 255
            key, position_ms = f"{track.kind}:{track.name}", track.position_ms(now_ms)
            heard.append(Playing(channel, key, track.serial, position_ms, track.loop_from_ms, volume))
    return heard


# What every channel can do


def _wait(engine: Engine, channel: str) -> Effect:
    return Sleep(left_ms(engine, channel))


def _is_playing(engine: Engine, channel: str) -> int:
    if is_playing := bool(engine.mixer.playing(channel, engine.clock.now_ms)):
        engine.poll()
    return int(is_playing)


def _stop(engine: Engine, channel: str) -> None:
    engine.mixer.stop(channel)


def _volume(engine: Engine, channel: str) -> int:
    return engine.mixer.volume(channel, engine.poll())


def _set_volume(engine: Engine, channel: str, level: int, milliseconds: int = 0) -> None:
    mixer, now_ms = engine.mixer, engine.clock.now_ms
    mixer.volumes = mixer.volumes | {
        channel: Motion(mixer.volume(channel, now_ms), level, now_ms, milliseconds)
    }


def _mute(engine: Engine, channel: str, milliseconds: int = 0) -> None:
    _set_volume(engine, channel, 0, milliseconds)


def _unmute(engine: Engine, channel: str, milliseconds: int = 0) -> None:
    _set_volume(engine, channel, 255, milliseconds)


def _fade_out(engine: Engine, channel: str, milliseconds: int = 1000) -> None:
    if track := engine.mixer.playing(channel, now_ms := engine.clock.now_ms):
        engine.mixer.put(
            channel, track._replace(fade=Motion(track.fade.value(now_ms), 0, now_ms, milliseconds))
        )


def _rewind(engine: Engine, channel: str) -> None:
    mixer = engine.mixer
    if track := mixer.playing(channel, now_ms := engine.clock.now_ms):
        mixer.started += 1
        mixer.put(channel, track._replace(serial=mixer.started, start_ms=now_ms, paused_ms=None))


def _declare_for_channels(
    verb: str, function: Callable[..., Effect], *signatures: str, voices: bool = True
) -> None:
    opcode(f"bgm{verb}", *signatures)(lambda engine, *rest: function(engine, MUSIC, *rest))
    numbered = [f"i {each}" for each in signatures]
    opcode(f"wav{verb}", *numbered)(lambda engine, number, *rest: function(engine, _effect(number), *rest))
    if voices:
        opcode(f"koe{verb}", *signatures)(lambda engine, *rest: function(engine, VOICE, *rest))


_declare_for_channels("Wait", _wait, "")
_declare_for_channels("Playing", _is_playing, "")
_declare_for_channels("Stop", _stop, "")
_declare_for_channels("Volume", _volume, "")
_declare_for_channels("SetVolume", _set_volume, "i", "i i")
_declare_for_channels("Mute", _mute, "i", "")
_declare_for_channels("UnMute", _unmute, "i", "")
_declare_for_channels("FadeOut", _fade_out, "i", voices=False)
_declare_for_channels("Rewind", _rewind, "", voices=False)


# Music


def _play_music(loops: bool, engine: Engine, name: bytes, fade_in_ms: int = 0, fade_out_ms: int = 0) -> None:
    file, first, loop = engine.assets.tracks.get(name.lower(), (file_name(name), 0, 0))
    playing = engine.mixer.playing(MUSIC, engine.clock.now_ms)
    if not (
        loops and playing and playing.name == file and playing.end_ms is None and playing.paused_ms is None
    ):
        _start(engine, MUSIC, file, loops=loops, fade_ms=fade_in_ms, from_frame=first, loop_frame=loop)


opcode("bgmLoop", "s", "s i", "s i i")(partial(_play_music, True))
opcode("bgmPlay", "s", "s i", "s i i")(partial(_play_music, False))


@opcode("bgmPlayEx", "s", "s i", "s i i")
def play_music_and_wait(engine: Engine, name: bytes, *fades_ms: int) -> Effect:
    _play_music(False, engine, name, *fades_ms)
    return _wait(engine, MUSIC)


@opcode("bgmFadeOutEx", "i", "")
def fade_music_and_wait(engine: Engine, milliseconds: int = 1000) -> Effect:
    _fade_out(engine, MUSIC, milliseconds)
    return _wait(engine, MUSIC)


@opcode("bgmStatus")
def music_status(engine: Engine) -> int:
    return _is_playing(engine, MUSIC) and 1 + (engine.mixer.tracks[MUSIC].fade.last == 0)


@opcode("bgmTimer")
def music_position(engine: Engine) -> int:
    track = engine.mixer.playing(MUSIC, now_ms := engine.poll())
    return track.position_ms(now_ms) if track else 0


@opcode("bgmPause")
def pause_music(engine: Engine) -> None:
    if (track := engine.mixer.playing(MUSIC, engine.clock.now_ms)) and track.paused_ms is None:
        engine.mixer.put(MUSIC, track._replace(paused_ms=engine.clock.now_ms))


@opcode("bgmUnPause")
def resume_music(engine: Engine) -> None:
    if (track := engine.mixer.tracks.get(MUSIC)) and track.paused_ms is not None:
        start_ms = track.start_ms + engine.clock.now_ms - track.paused_ms
        engine.mixer.put(MUSIC, track._replace(start_ms=start_ms, paused_ms=None))


# Effects


def _play_effect(
    loops: bool, engine: Engine, name: bytes, number: int | None = None, fade_ms: int = 0
) -> None:
    if number is None:
        number = min(_SPARE, key=lambda each: left_ms(engine, _effect(each)))
    _start(engine, _effect(number), file_name(name), loops=loops, fade_ms=fade_ms)


opcode("wavPlay", "s", "s i", "s i i")(partial(_play_effect, False))
opcode("wavLoop", "s i", "s i i")(partial(_play_effect, True))


@opcode("wavPlayEx", "s i", "s i i")
def play_effect_and_wait(engine: Engine, name: bytes, number: int, fade_ms: int = 0) -> Effect:
    _play_effect(False, engine, name, number, fade_ms)
    return _wait(engine, _effect(number))


@opcode("wavStop", "i", "")
@opcode("wavStop2", "i")
@opcode("wavStop3", "i")
@opcode("wavStopAll")
def stop_effects(engine: Engine, *numbers: int) -> None:
    for channel in list(map(_effect, numbers)) or [each for each in engine.mixer.tracks if "effect" in each]:
        engine.mixer.stop(channel)


@opcode("sePlay", "i")
def play_interface_sound(engine: Engine, number: int) -> None:
    if name := engine.program.gameexe.string(f"SE.{number}"):
        _start(engine, f"interface {engine.setting(f'SE.{number}', 0)[0] % len(_NUMBERED)}", file_name(name))


# Voices


def _speak(is_forced: bool, ending: str, engine: Engine, number: int, speaker: int | None = None) -> Effect:
    if is_forced or speaker is None or is_speaker_voiced(engine, speaker):
        _start(engine, VOICE, str(int(number)))
    return wait_for_voice(engine) if ending == "ExC" else _wait(engine, VOICE) if ending else None


@opcode("koeWaitC")
def wait_for_voice(engine: Engine) -> Effect:
    return Sleep(left_ms(engine, VOICE), until="click")


for _do in "", "Do":
    for _ending in "", "Ex", "ExC":
        opcode(f"koe{_do}Play{_ending}", "i", "i i")(partial(_speak, bool(_do), _ending))
