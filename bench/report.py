#!/usr/bin/env python3
"""Shows what --html adds to a ladder of 15 renditions: report.py VMAF SOURCE [FLAG]...

The source should be a few seconds of 1080p. Each rendition is one group of pictures, so seeking saves nothing.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

HEIGHTS = 1080, 720, 540, 432, 360
CRFS = 22, 27, 32
RUNS = 9


class Cost(NamedTuple):
    seconds: float
    processor_seconds: float
    peak_megabytes: float


def encode_ladder(source: str, folder: Path) -> list[str]:
    paths = []
    for height in HEIGHTS:
        for crf in CRFS:
            paths.append(str(folder / f"{height}p_crf{crf}.mp4"))
            settings = f"-vf scale=-2:{height} -c:v libx264 -preset faster -crf {crf} -sc_threshold 0"
            subprocess.run(["ffmpeg", "-nostdin", "-v", "error", "-i", source, *settings.split(), paths[-1]], check=True)
    return paths


def measure(command: list[str]) -> Cost:
    start = time.monotonic()
    run = subprocess.Popen(command, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(run.pid, 0)
    if status != 0:
        sys.exit(f"this command failed; run it to see why: {' '.join(command)}")
    return Cost(time.monotonic() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6)


def main() -> None:
    vmaf, source, *flags = sys.argv[1:]
    with tempfile.TemporaryDirectory() as folder:
        page = Path(folder, "report.html")
        plain = [vmaf, "-r", source, "-d", *encode_ladder(source, Path(folder)), *flags]
        runs = [(measure(plain), measure([*plain, "--html", str(page)])) for _ in range(RUNS)]
        print(f"the page has {page.stat().st_size / 1e6:.2f} MB; medians of {RUNS} runs, without and with it:")
    for index, name in enumerate(Cost._fields):
        without, with_page = (statistics.median(pair[side][index] for pair in runs) for side in (0, 1))
        print(f"{name:<18} {without:8.2f} {with_page:8.2f} {with_page / without - 1:+7.1%}")


if __name__ == "__main__":
    main()
