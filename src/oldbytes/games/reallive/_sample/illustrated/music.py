"""A music box, a chime, and a fox's voice."""

import numpy as np
from numpy.typing import NDArray

from oldbytes.core import Pcm

RATE = 22050
_BEAT_SECONDS = 0.375
_TUNE = "16 . 19 21 24 . 21 19 16 . 14 12 14 . . . 16 . 19 21 26 . 24 21 19 . 16 14 12 . . ."
_BASS = "0 7 12 7 -3 4 9 4 -7 0 9 0 -5 2 7 2 0 7 12 7 -3 4 9 4 -5 2 7 2 0 7 4 7"
"""Semitones above middle C, one for each beat."""
_FORMANTS = {"a": (900, 1400), "e": (560, 2200), "i": (340, 2700), "o": (520, 920), "n": (280, 1200)}

Wave = NDArray[np.float64]


def _pcm(wave: Wave, loudness: float) -> Pcm:
    return Pcm((wave * (loudness * 32767 / np.abs(wave).max())).astype("<i2").tobytes(), RATE, 16, 1)


def _struck(semitones: int) -> Wave:
    time = np.arange(int(1.5 * RATE)) / RATE
    phase = 2 * np.pi * 261.63 * 2 ** (semitones / 12) * time
    tone = np.sin(phase) * np.exp(-3.5 * time) + 0.2 * np.sin(3 * phase) * np.exp(-9 * time)
    return np.asarray(tone * np.minimum(time * 400, 1))


def tune() -> Pcm:
    """The last notes ring on into the first, so that it loops without a seam."""
    beat = int(_BEAT_SECONDS * RATE)
    wave = np.zeros(beat * len(_TUNE.split()))
    tones = {note: _struck(int(note)) for note in {*_TUNE.split(), *_BASS.split()} - {"."}}
    for line, loudness in (_TUNE, 1), (_BASS, 0.4):
        for at, note in enumerate(line.split()):
            if note in tones:
                wave[(at * beat + np.arange(len(tones[note]))) % len(wave)] += loudness * tones[note]
    return _pcm(wave + 0.25 * np.roll(wave, beat * 3 // 2), 0.35)


def chime() -> Pcm:
    return _pcm(
        _struck(31) + np.roll(_struck(36), RATE // 10) * (np.arange(int(1.5 * RATE)) > RATE // 10), 0.3
    )


def voice(*syllables: tuple[str, int, int]) -> Pcm:
    """Each syllable is its vowels, and the pitch in Hz at its start and at its end."""
    pieces = []
    for vowels, first, last in syllables:
        along = np.linspace(0, 1, int(0.3 * RATE))
        pitch = first + (last - first) * along
        harmonics = np.arange(1, 9)[:, None]
        gains = np.full((8, len(along)), 0.05)
        for formant in zip(*(_FORMANTS[vowel] for vowel in vowels), strict=True):
            centre = np.interp(along, np.linspace(0, 1, len(vowels)), formant)
            gains += 1 / (1 + ((harmonics * pitch - centre) / 120) ** 2)
        tone = (gains / harmonics * np.sin(harmonics * 2 * np.pi * pitch.cumsum() / RATE)).sum(axis=0)
        pieces.append(tone * np.sin(np.pi * along).clip(0) ** 0.6)
    return _pcm(np.concatenate(pieces), 0.5)
