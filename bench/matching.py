#!/usr/bin/env python3
"""Shows what matching costs: the checks of a sound pair beside --as_is, and shifted copies beside the sound one."""

import argparse
import os
import shlex
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass


@dataclass(frozen=True)
class Cost:
    seconds: float
    processor_seconds: float
    peak_megabytes: float


def measure(command: list[str]) -> Cost:
    start = time.perf_counter()
    run = subprocess.Popen(command, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(run.pid, 0)
    if status != 0:
        sys.exit(f"this failed: {shlex.join(command)}")
    return Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("vmaf")
    parser.add_argument("reference")
    parser.add_argument("sound")
    parser.add_argument("shifted", nargs="*")
    parser.add_argument("--runs", type=int, default=9)
    parser.add_argument("--flags", type=shlex.split, default=[], help="of vmaf, as in --flags='--backend cuda'")
    options = parser.parse_args()

    common = [options.vmaf, *options.flags, "-r", options.reference, "-d"]
    commands = {"--as_is": [*common, options.sound, "--as_is"], "sound": [*common, options.sound]}
    commands |= {os.path.basename(path): [*common, path, "--shortest"] for path in options.shifted}
    # They take turns, so that a change in the machine's load meets all of them.
    rounds = [{name: measure(command) for name, command in commands.items()} for _ in range(options.runs)]

    print(f"{'':20} fastest s  median s  processor s  peak MB  median ratio")
    for name in commands:
        costs = [each[name] for each in rounds]
        base = "--as_is" if name in ("--as_is", "sound") else "sound"
        ratio = statistics.median(each[name].seconds / each[base].seconds for each in rounds)
        print(
            f"{name:20} {min(cost.seconds for cost in costs):9.3f} {statistics.median(cost.seconds for cost in costs):9.3f}"
            f" {min(cost.processor_seconds for cost in costs):12.3f} {max(cost.peak_megabytes for cost in costs):8.0f}  {ratio:.3f} of {base}"
        )


if __name__ == "__main__":
    main()
