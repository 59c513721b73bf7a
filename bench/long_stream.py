#!/usr/bin/env python3
"""Shows how time and memory grow with a clip's length: long_stream.py VMAF [FLAG]..."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

SIDE = 18
STEP = 8
LENGTHS = 10_000, 100_000, 1_000_000


def write_pair(reference: Path, distorted: Path, frames: int) -> None:
    """Writes noise and a coarser copy of it. Unrelated videos would measure the search for a match as well."""
    header = f"YUV4MPEG2 W{SIDE} H{SIDE} F25:1 Cmono\n".encode()
    quantised = bytes(value // STEP * STEP for value in range(256))
    with reference.open("wb") as source, distorted.open("wb") as copy:
        source.write(header)
        copy.write(header)
        for _ in range(frames):
            picture = os.urandom(SIDE * SIDE)
            source.write(b"FRAME\n" + picture)
            copy.write(b"FRAME\n" + picture.translate(quantised))


def main() -> None:
    print("frames     processor microseconds a frame   peak MB   bytes a further frame")
    shorter: tuple[int, int] | None = None
    with tempfile.TemporaryDirectory() as folder:
        reference, distorted = Path(folder, "reference.y4m"), Path(folder, "distorted.y4m")
        for frames in LENGTHS:
            write_pair(reference, distorted, frames)
            run = subprocess.Popen([*sys.argv[1:], "-r", reference, "-d", distorted, "--json", "-o", os.devnull])
            _, status, usage = os.wait4(run.pid, 0)
            if status != 0:
                sys.exit("the command failed")
            peak = usage.ru_maxrss * 1024
            growth = f"{(peak - shorter[1]) / (frames - shorter[0]):.0f}" if shorter else ""
            each = (usage.ru_utime + usage.ru_stime) / frames * 1e6
            print(f"{frames:<10} {each:<32.1f} {peak / 1e6:<9.1f} {growth}")
            shorter = frames, peak


if __name__ == "__main__":
    main()
