"""Moving test videos as arrays and as files, and the command's scores for them."""

import json
import os
import subprocess

import numpy as np

MODEL = "vmaf_estimate"  # built in even where Netflix's files are absent


def make_pair(frames=7, width=96, height=64, depth=8, chroma="420", noise=12, seed=0):
    """The planes of a reference whose speed changes at every frame, and of a noisy copy."""
    random = np.random.default_rng(seed)
    sizes = [(height, width)] + 2 * [((height + 1) // 2 if chroma == "420" else height, width if chroma == "444" else (width + 1) // 2)]
    shift = np.cumsum(np.arange(frames) % 5)[:, None, None]
    reference, distorted = [], []
    for plane, (rows, columns) in enumerate(sizes):
        y, x = np.mgrid[:rows, :columns]
        clean = 128 + 60 * np.sin((x + shift) / (3 + plane)) + 30 * np.cos((y - shift) / 5) + random.normal(0, 3, (frames, rows, columns))
        for planes, samples in (reference, clean), (distorted, clean + random.normal(0, noise, clean.shape)):
            planes.append((samples.clip(0, 255) * 2 ** (depth - 8)).astype(np.uint8 if depth == 8 else np.uint16))
    return tuple(reference), tuple(distorted)


def make_film(frames=90, width=96, height=64):
    """The planes of a video in which no two moments are alike, so that its frames can be aligned."""
    random = np.random.default_rng(1)
    phase, pace = random.uniform(0, 6.3, (8, 12)), random.uniform(0.05, 0.3, (8, 12))
    cells = 128 + 70 * np.sin(phase + pace * np.arange(frames)[:, None, None])
    luma = cells.repeat(height // 8, 1).repeat(width // 12, 2).astype(np.uint8)
    return luma, luma[:, ::2, ::2].copy(), luma[:, ::-2, ::2].copy()


def make_rgb_pair(frames=6, width=98, height=66, depth=8):
    """A colourful reference and a noisy copy, as levels in the layout NHWC."""
    (luma, red, blue), _ = make_pair(frames, width, height, chroma="444")
    clean = np.stack([luma + (red - 128.0) / 3, luma - (red + (blue - 256.0)) / 6, luma + (blue - 128.0) / 3], axis=-1) * 1.3 - 40
    noisy = clean + np.random.default_rng(2).normal(0, 14, clean.shape)
    return [(samples.clip(0, 255) / 255 * (2**depth - 1)).round().astype(np.uint8 if depth == 8 else np.uint16) for samples in (clean, noisy)]


def write_rgb(path, frames, depth=8):
    """Writes NHWC levels into a lossless file."""
    _, height, width, _ = frames.shape
    pixels = "gbrp" if depth == 8 else f"gbrp{depth}le"
    words = f"ffmpeg -v error -y -f rawvideo -pix_fmt {pixels} -s {width}x{height} -i - -c:v {'png' if depth == 8 else 'ffv1'}".split()
    subprocess.run([*words, path], input=frames[..., [1, 2, 0]].transpose(0, 3, 1, 2).tobytes(), check=True)
    return path


def frames_of(planes, numbers):
    return tuple(plane[list(numbers)] for plane in planes)


def y4m(planes, depth=8, chroma="420"):
    _, height, width = planes[0].shape
    tag = chroma if depth == 8 else f"{chroma}p{depth}"
    frames = (b"FRAME\n" + b"".join(plane.tobytes() for plane in frame) for frame in zip(*planes))
    return f"YUV4MPEG2 W{width} H{height} F25:1 Ip C{tag}\n".encode() + b"".join(frames)


def frame_of(planes, index):
    return tuple(plane[index] for plane in planes)


def vmaf(*words):
    return subprocess.run([os.environ["VMAF"], *map(str, words)], capture_output=True, text=True, check=False)


def command_log(*words):
    run = vmaf(*words, "--json", "--precision", "max", "-o", "-")
    assert run.returncode == 0, run.stderr
    return json.loads(run.stdout)


def scores(result):
    return {name: list(values) for name, values in result.frames.items()}


def logged_scores(log):
    return {name: [frame["metrics"][name] for frame in log["frames"]] for name in log["frames"][0]["metrics"]}
