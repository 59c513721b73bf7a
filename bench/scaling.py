"""Times vmaf-batch on one long pair with several numbers of workers. Starting Ray is part of each time."""

import argparse
import csv
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

TARGET = 0.6  # of one worker's time, for two


def run(reference: Path, distorted: Path, workers: int, flags: list[str]) -> tuple[float, pa.Table]:
    with tempfile.TemporaryDirectory() as folder:
        manifest = Path(folder, "pair.csv")
        with manifest.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([["reference", "distorted"], [reference.absolute(), distorted.absolute()]])
        command = [sys.executable, "-m", "lockstep_vmaf.batch", str(manifest), "-q", "-o", folder, f"--workers={workers}"]
        start = time.perf_counter()
        subprocess.run(command + flags, check=True)
        return time.perf_counter() - start, pq.read_table(Path(folder, "frames"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other flags go to vmaf-batch.")
    parser.add_argument("reference", type=Path)
    parser.add_argument("distorted", type=Path)
    parser.add_argument("--counts", type=int, nargs="+", default=[1, 2], help="of workers (default: 1 2)")
    parser.add_argument("--rounds", type=int, default=3, help="the fastest counts (default: 3)")
    arguments, flags = parser.parse_known_args()

    best: dict[int, float] = {}
    scores: pa.Table | None = None
    for workers in arguments.counts * arguments.rounds:
        seconds, frames = run(arguments.reference, arguments.distorted, workers, flags)
        if scores is not None and not frames.equals(scores):
            sys.exit(f"the scores of {workers} workers differ")
        scores = frames
        best[workers] = min(seconds, best.get(workers, seconds))
        share = seconds / best[arguments.counts[0]]
        print(f"{workers:3} workers: {seconds:6.1f} s, {frames.num_rows / seconds:6.1f} fps, {share:4.0%} of the time", flush=True)
    if {1, 2} <= best.keys() and best[2] > TARGET * best[1]:
        sys.exit(f"two workers take {best[2] / best[1]:.0%} of the time of one, which is above {TARGET:.0%}")


if __name__ == "__main__":
    main()
