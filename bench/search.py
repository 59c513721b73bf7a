#!/usr/bin/env python3
"""Measures `vmaf search` and `vmaf ladder` against encoding everything.

usage: search.py VMAF whole CLIP...     the setting and the number of probes, beside trying every setting
       search.py VMAF ladder CLIP...    the hull and the number of encodes, beside the whole grid
       search.py VMAF sampled SOURCE    the score and the time of a long source, beside even samples and bisection
"""

import json
import math
import os
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from pathlib import Path
from typing import Any

SETTINGS = {"libx264": range(1, 52), "libx265": range(1, 52), "libsvtav1": range(1, 64)}
TARGETS = [80, 90, 93, 95]
TRIALS = [("libx264", "veryslow", [88, 91, 93, 95]), ("libsvtav1", "7", [90, 93, 95]), ("libx265", "slow", [90, 93, 95])]


def run(*words: object) -> str:
    done = subprocess.run(list(map(str, words)), capture_output=True, text=True, check=False)
    if done.returncode not in (0, 3):
        sys.exit(f"{words}: {done.stderr}")
    return done.stdout


def summary(*words: object) -> Any:
    return json.loads(run(sys.argv[1], *words, "--summary", "-"))


def encode(source: Path, *options: object) -> tuple[float, float]:
    """Gives the bitrate and the VMAF."""
    with tempfile.TemporaryDirectory() as folder:
        run("ffmpeg", "-i", source, *options, f"{folder}/encode.mkv")
        (rendition,) = summary("-r", source, "-d", f"{folder}/encode.mkv", "--as_is")["renditions"]
    return rendition["bitrate"], rendition["scores"]["vmaf"]["mean"]


def encode_each(source: Path, options: list[list[object]]) -> list[tuple[float, float]]:
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(pool.map(lambda words: encode(source, *words), options))


def whole(clips: list[Path], folder: Path) -> None:
    for encoder, settings in SETTINGS.items():
        probes, agreed = [], 0
        for clip in clips:
            results = encode_each(clip, [["-c:v", encoder, "-crf", setting] for setting in settings])
            for target in TARGETS:
                found = summary("search", "-r", clip, "--encoder", encoder, "--target", target, "--cache", folder)["search"]
                best = max((setting for setting, (_, score) in zip(settings, results, strict=True) if score >= target), default=None)
                probes.append(len(found["probes"]))
                if best == (found["value"] if found["met"] else None):
                    agreed += 1
                else:
                    print(f"  {clip.name}, {target}: found {found['value']}, and trying all gives {best}")
        print(f"{encoder}: {agreed} of {len(probes)} agree, in {statistics.mean(probes):.2f} probes on average and {max(probes)} at most")


def convex_hull(points: list[tuple[float, float]]) -> list[tuple[float, float]]:
    hull: list[tuple[float, float]] = []
    for rate, score in sorted(points):
        if hull and score <= hull[-1][1]:
            continue
        while len(hull) > 1 and (hull[-1][1] - hull[-2][1]) * (rate - hull[-1][0]) <= (score - hull[-1][1]) * (hull[-1][0] - hull[-2][0]):
            hull.pop()
        hull.append((rate, score))
    return hull


def ladder(clips: list[Path], folder: Path) -> None:
    for encoder in SETTINGS:
        for clip in clips:
            found = summary("ladder", "-r", clip, "--encoder", encoder, "--cache", folder)
            grid = found["ladder"]["grid"]
            options: list[list[object]] = [
                ["-vf", f"scale=-2:{size['height']}", "-c:v", encoder, "-crf", value] for size in grid["sizes"] for value in grid["values"]
            ]
            (folder / "found.json").write_text(json.dumps(found))
            encodes = len(found["ladder"]["points"])
            hull = [{"height": 0, "value": 0, "bitrate": rate, "scores": {"vmaf": score}} for rate, score in convex_hull(encode_each(clip, options))]
            found["ladder"] |= {"codec": "grid", "hull": hull}
            (folder / "grid.json").write_text(json.dumps(found))
            (rates,) = summary("compare", folder / "found.json", folder / "grid.json", "--anchor", "grid")["bd_rate"].values()
            print(f"{encoder}, {clip.name}: {encodes} of {len(options)} encodes, BD-rate {rates['vmaf']:+.2f}%", flush=True)


def bisect_on_sample(sample: Path, encoder: str, preset: str, target: float) -> float:
    """As ab-av1 does: it starts in the middle, interpolates, and allows a little more above the target with each probe."""
    step, low, high = (1.0, 10.0, 55.0) if encoder == "libsvtav1" else (0.1, 10.0, 46.0)
    scores: dict[float, float] = {}
    setting = round((low + high) / 2 / step) * step
    while True:
        score = scores[setting] = encode(sample, "-c:v", encoder, "-preset", preset, "-crf", f"{setting:g}")[1]
        if 0 <= score - target < step * 0.1 * 2 ** (len(scores) - 1):
            return setting
        low, high = (setting, high) if score >= target else (low, setting)
        if high - low < 1.5 * step:
            return low
        share = (scores[low] - target) / (scores[low] - scores[high]) if low in scores and high in scores else 0.5
        setting = min(max(round((low + share * (high - low)) / step) * step, low + step), high - step)


def score_between(encodes: list[tuple[float, float]], setting: float) -> float:
    """From whole encodes at other settings. The logarithm of the loss is nearly a line."""
    pairs = list(pairwise(sorted(encodes)))
    (left, at_left), (right, at_right) = next((pair for pair in pairs if setting <= pair[1][0]), pairs[-1])
    return 100 - (100 - at_left) * math.pow((100 - at_right) / (100 - at_left), (setting - left) / (right - left))


def sampled(source: Path, folder: Path) -> None:
    # For up to twelve minutes, ab-av1 takes one sample of 20 seconds from the middle.
    seconds = float(run("ffprobe", "-show_entries", "format=duration", "-of", "csv=p=0", source))
    run("ffmpeg", "-ss", seconds / 2 - 10, "-t", 20, "-i", source, "-an", "-c", "copy", folder / "sample.mkv")
    for encoder, preset, targets in TRIALS:
        encodes, rivals = [], []
        for target in targets:
            start = time.monotonic()
            words = ["--encoder", encoder, "--encoder_args", f"-preset {preset}", "--target", target, "--no_cache"]
            found = summary("search", "-r", source, *words)["search"]
            searched = time.monotonic()
            run(*shlex.split(found["command"])[:-1], "-y", folder / "whole.mkv")
            encoded = time.monotonic()
            (rendition,) = summary("-r", source, "-d", folder / "whole.mkv")["renditions"]
            encodes.append((found["value"], rendition["scores"]["vmaf"]["mean"]))
            print(
                f"{encoder} {preset}, {target}: crf {found['value']} scores {encodes[-1][1]:.2f},"
                f" predicted {found['scores']['vmaf']:.2f} ± {found['uncertainties']['vmaf']:.2f};"
                f" search {searched - start:.0f} s, encode {encoded - searched:.0f} s (predicted {found['encode_seconds']:.0f});"
                f" predicted size {found['bitrate'] / rendition['bitrate']:.0%}",
                flush=True,
            )
            start = time.monotonic()
            rivals.append((target, bisect_on_sample(folder / "sample.mkv", encoder, preset, target), time.monotonic() - start))
        for target, setting, took in rivals:
            print(f"  by bisection, {target}: crf {setting:g} scores about {score_between(encodes, setting):.2f}; search {took:.0f} s", flush=True)


def main() -> None:
    if len(sys.argv) < 4 or sys.argv[2] not in ("whole", "ladder", "sampled"):
        sys.exit(__doc__)
    paths = [Path(path) for path in sys.argv[3:]]
    with tempfile.TemporaryDirectory() as folder:
        if sys.argv[2] == "sampled":
            sampled(paths[0], Path(folder))
        else:
            (whole if sys.argv[2] == "whole" else ladder)(paths, Path(folder))


if __name__ == "__main__":
    main()
