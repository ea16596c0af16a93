"""Writes librosa's spectral set for real debate speech and for synthetic signals.

Usage: spectral.py SHARED_FOLDER
"""

import json
import sys
from importlib.metadata import version
from pathlib import Path

import librosa
import numpy as np
from numpy.typing import NDArray

Samples = NDArray[np.float32]

EXPECTED = Path(__file__).parent / "expected" / "spectral.json"
# The WAV clips are already mono at 16 kHz; the others are stereo MP3 at 48 and 44.1 kHz.
DEBATE_CLIPS = [
    ("samples/**/48_2024/6.wav", 0.0, 2.0, 16000),
    ("samples/**/48_2024/337.wav", 0.25, 2.0, 16000),
    ("mirror/**/*biden_town_hall_part7.mp3", 12.0, 16.5, 16000),
    ("mirror/**/*trump_town_hall_1.mp3", 61.24, 68.0, 22050),
]
SYNTHETIC = [
    ("tones in noise", 16000, 0.3, 1234, 0.02),
    ("tones in noise", 22050, 0.3, 1234, 0.02),
    # Its valleys and its bandwidth are lost if the FFT or the moments are computed in float32.
    ("a pure tone", 48000, 0.0, 9876, 0.0),
    # No peak lies where tuning is estimated.
    ("a hum", 14000, 0.0, 60, 0.001),
]
FRAMES_KEPT = 12


def spectral_set(samples: Samples, rate: int) -> Samples:
    """[frames, 45] from one shared STFT."""
    magnitudes = np.abs(librosa.stft(samples, n_fft=2048, hop_length=512))
    power = magnitudes**2
    mels = librosa.power_to_db(librosa.feature.melspectrogram(S=power, sr=rate))
    columns = [
        librosa.feature.spectral_centroid(S=magnitudes, sr=rate),
        librosa.feature.spectral_bandwidth(S=magnitudes, sr=rate),
        librosa.feature.spectral_rolloff(S=magnitudes, sr=rate),
        librosa.feature.spectral_contrast(S=magnitudes, sr=rate),
        librosa.feature.chroma_stft(S=power, sr=rate),
        librosa.feature.mfcc(S=mels, n_mfcc=25)[2:],
    ]
    return np.vstack(columns).T.astype(np.float32)


def synthetic(rate: int, glide: float, hertz: int, hiss: float) -> Samples:
    """A gliding tone and a steady one, over noise from a linear congruential generator."""
    time = np.arange(rate // 2) / rate
    noise, state = [], 1
    for _ in time:
        state = state * 48271 % 2147483647
        noise.append(state / 2147483647 - 0.5)
    tones = glide * np.sin(2 * np.pi * (300 + 900 * time) * time) + 0.3 * np.sin(2 * np.pi * hertz * time)
    return np.asarray(tones + hiss * np.array(noise), np.float32)


def sample(samples: Samples, rate: int) -> dict[str, object]:
    values = spectral_set(samples, rate)
    kept = np.linspace(0, len(values) - 1, FRAMES_KEPT).astype(int)
    rows = {str(frame): [round(float(value), 5) for value in values[frame]] for frame in kept}
    return {"rate": rate, "frames": len(values), "rows": rows}


def main() -> None:
    debate = []
    for pattern, start, end, rate in DEBATE_CLIPS:
        recording = next(Path(sys.argv[1]).glob(pattern))
        clip = librosa.load(recording, sr=rate)[0][round(start * rate) : round(end * rate)]
        where = {"recording": recording.relative_to(sys.argv[1]).as_posix(), "start": start, "end": end}
        debate.append(where | sample(clip, rate))
    signals = [
        {"name": name, "glide": glide, "hertz": hertz, "hiss": hiss} | sample(synthetic(rate, glide, hertz, hiss), rate)
        for name, rate, glide, hertz, hiss in SYNTHETIC
    ]
    cases = {"synthetic": signals, "debate": debate}
    EXPECTED.write_text(json.dumps({"librosa": version("librosa")} | cases) + "\n")


if __name__ == "__main__":
    main()
