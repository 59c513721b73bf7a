"""Compares the command in the variable VMAF with the scores that libvmaf 3.2 gave for generated patterns.

Each line of cases.jsonl has a recipe of patterns.py, flags, a tolerance and libvmaf's scores. With --record, VMAF
must be libvmaf's own command, and the scores are written anew from its scalar code.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from patterns import write_pair

HERE = Path(__file__).resolve().parent
CASES = HERE / "cases.jsonl"


def scores_of(case, folder, more_flags):
    """Each key's values by frame, and what the command said."""
    reference, distorted = write_pair(case["recipe"], folder)
    log = Path(folder, "log.json")
    flags = case["flags"].replace("MODELS", str(HERE.parents[1] / "models")).split()
    words = [os.environ["VMAF"], "-r", reference, "-d", distorted, *flags, *more_flags, "-q", "--json", "-o", log]
    run = subprocess.run(words, capture_output=True, text=True, check=False, timeout=300)
    if run.returncode != 0:
        return {}, run.stderr
    frames = json.loads(log.read_text())["frames"]
    return {key: [frame["metrics"][key] for frame in frames] for key in frames[0]["metrics"]}, run.stderr


def problems_of(case, folder, backend):
    found, said = scores_of(case, folder, ["--backend", backend, "--explain", "--precision", "max"])
    if set(re.findall(r"^\w+: (cpu|cuda|vulkan|sycl|hip|metal) ", said, re.MULTILINE)) != {backend}:
        yield f"it did not all run on {backend}: {said}"
    if list(found) != list(case["scores"]):
        yield f"the keys are {list(found)}, and not {list(case['scores'])}"
    for key in found.keys() & case["scores"].keys():
        wanted = case["scores"][key]
        pairs = zip(found[key], wanted, strict=True)
        # The logs of libvmaf have six places.
        if any(one is None or abs(round(one, 6) - round(other, 6)) > case["tolerance"] for one, other in pairs):
            yield f"{key} is {found[key]}, and not {wanted}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--backend", default="cpu")
    parser.add_argument("--models", default=os.environ["VMAF"], help="the command whose `help models` lists the models")
    parser.add_argument("--record", action="store_true")
    arguments = parser.parse_args()
    cases = [json.loads(line) for line in CASES.read_text().splitlines()]
    with tempfile.TemporaryDirectory() as folder:
        if arguments.record:
            recorded = [case | {"scores": scores_of(case, folder, ["--cpumask", "-1"])[0]} for case in cases]
            CASES.write_text("".join(json.dumps(case) + "\n" for case in recorded))
            return 0
        listed = subprocess.check_output([arguments.models, "help", "models"], text=True).splitlines()
        runnable = [case for case in cases if all(f"  {name}" in listed for name in re.findall(r"version=([\w.]+)", case["flags"]))]
        failed = 0
        for case in runnable:
            problems = list(problems_of(case, folder, arguments.backend))
            failed += bool(problems)
            for problem in problems:
                print(f"FAIL {case['recipe']}, {case['flags']}: {problem}")
    print(f"{len(runnable) - failed} passed, {failed} failed, {len(cases) - len(runnable)} skipped for lack of Netflix's models")
    return int(failed > 0 or not runnable)


if __name__ == "__main__":
    sys.exit(main())
