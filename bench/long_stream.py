#!/usr/bin/env python3
"""Shows how time and memory grow with a clip's length: long_stream.py VMAF [FLAG]..."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

SIDE = 18
LENGTHS = 10_000, 100_000, 1_000_000


def write_video(path: Path, frames: int) -> None:
    with path.open("wb") as video:
        video.write(f"YUV4MPEG2 W{SIDE} H{SIDE} F25:1 Cmono\n".encode())
        video.writelines(b"FRAME\n" + os.urandom(SIDE * SIDE) for _ in range(frames))


def main() -> None:
    print("frames     processor microseconds a frame   peak MB   bytes a further frame")
    shorter: tuple[int, int] | None = None
    with tempfile.TemporaryDirectory() as folder:
        reference, distorted = Path(folder, "reference.y4m"), Path(folder, "distorted.y4m")
        for frames in LENGTHS:
            write_video(reference, frames)
            write_video(distorted, frames)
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
