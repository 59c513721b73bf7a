#!/usr/bin/env python3
"""Times the Python package against the command on two Y4M files, and fails if it is over 10% slower.

The command's time includes its start; Python's excludes the import, and the loading of the arrays.
"""

import argparse
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from lockstep_vmaf import Scorer, score
from numpy.typing import NDArray

MOST_SLOWDOWN = 1.10


def load_luma(path: Path, frames: int, width: int, height: int) -> NDArray[np.uint8]:
    with path.open("rb") as file:
        file.readline()
        luma = np.empty((frames, height, width), np.uint8)
        for frame in luma:
            if not file.readline().startswith(b"FRAME"):
                sys.exit(f"{path} is not 8-bit 4:2:0 Y4M")
            frame[:] = np.fromfile(file, np.uint8, frame.size).reshape(frame.shape)
            file.seek(2 * ((width + 1) // 2) * ((height + 1) // 2), 1)
    return luma


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reference", type=Path, help="8-bit 4:2:0 Y4M")
    parser.add_argument("distorted", type=Path)
    parser.add_argument("--vmaf", default="vmaf", help="the command")
    parser.add_argument("--backend", default="cpu")
    parser.add_argument("--threads", type=int, default=0)
    parser.add_argument("--runs", type=int, default=5)
    arguments = parser.parse_args()
    paths: tuple[Path, Path] = arguments.reference, arguments.distorted
    backend, threads = arguments.backend, arguments.threads

    first = score(*paths, backend=backend)
    frames = len(first.frame_numbers)
    reference, distorted = (load_luma(path, frames, first.width, first.height) for path in paths)
    command = [arguments.vmaf, "-r", paths[0], "-d", paths[1], f"--backend={backend}", f"--threads={threads}", "--precision=max"]

    def push_each() -> float:
        scorer = Scorer(backend=backend, threads=threads)
        for pair in zip(reference, distorted):
            scorer.push(*pair)
        return scorer.finish().mean

    ways: dict[str, Callable[[], float]] = {
        "vmaf": lambda: float(subprocess.run(command, capture_output=True, check=True).stderr.split()[-1]),
        "score(paths)": lambda: score(*paths, backend=backend, threads=threads).mean,
        "score(arrays)": lambda: score((reference,), (distorted,), backend=backend, threads=threads).mean,
        "Scorer.push": push_each,
    }
    best = dict.fromkeys(ways, float("inf"))
    for _ in range(arguments.runs):
        for name, way in ways.items():
            start = time.perf_counter()
            mean = way()
            best[name] = min(best[name], time.perf_counter() - start)
            if mean != first.mean:
                sys.exit(f"{name} gives {mean}, not {first.mean}")
    for name, seconds in best.items():
        print(f"{name:14} {frames / seconds:9.1f} fps {seconds / best['vmaf']:7.1%} of the command's time")
    return int(max(best.values()) > MOST_SLOWDOWN * best["vmaf"])


if __name__ == "__main__":
    sys.exit(main())
