"""Compiles the shaders with Mesa's drivers, prints their registers, and fails on spills that are not known.

scripts/check-shaders installs and builds what this needs, and runs it.
"""

import argparse
import subprocess
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

KNOWN_SPILLS = Path(__file__).with_name("known_spills.txt")


@dataclass(frozen=True)
class Driver:
    """One of Mesa's drivers, and its names for the statistics."""

    name: str
    shim: str
    gpu_variable: str | None
    registers: str
    spills: tuple[str, ...]
    scratch: str


AMD = Driver("radeon", "amdgpu", "AMDGPU_GPU_ID", "VGPRs", ("Spilled VGPRs", "Spilled SGPRs"), "Scratch size")
INTEL = Driver("intel", "intel", "INTEL_STUB_GPU_PLATFORM", "Max live registers", ("Spills",), "Scratch Memory Size")
APPLE = Driver("asahi", "asahi", None, "GPRs", ("Spills",), "Scratch")

# Each has a part of its device's name, since a shim that does not know a GPU may stand in for another.
GPUS = {
    "renoir": (AMD, "RENOIR"),
    "navi21": (AMD, "NAVI21"),
    "navi31": (AMD, "NAVI31"),
    "gfx1201": (AMD, "GFX1201"),
    "skl": (INTEL, "SKL"),
    "tgl": (INTEL, "TGL"),
    "dg2": (INTEL, "DG2"),
    "bmg": (INTEL, "BMG"),
    "m1": (APPLE, "M1"),
}


@dataclass(frozen=True)
class Usage:
    """What a shader takes. Scratch memory also holds arrays that never were in registers."""

    registers: int
    spills: int
    scratch: int


def compile_for(gpu: str, mesa: Path, program: Path, shaders: list[Path]) -> dict[str, Usage]:
    driver, name_part = GPUS[gpu]
    libraries = mesa / "usr/lib/x86_64-linux-gnu"
    # Nothing is inherited, since Mesa's debugging variables and Vulkan's layers change the code.
    environment = {
        "VK_DRIVER_FILES": str(mesa / f"usr/share/vulkan/icd.d/{driver.name}_icd.json"),
        "VK_LOADER_LAYERS_DISABLE": "~all~",
        "MESA_SHADER_CACHE_DISABLE": "true",
    }
    if driver.gpu_variable:
        environment[driver.gpu_variable] = gpu
    loader: list[str | Path] = [libraries / "ld-linux-x86-64.so.2", "--library-path", libraries]
    shim: list[str | Path] = ["--preload", libraries / f"lib{driver.shim}_noop_drm_shim.so"]
    run = subprocess.run([*loader, *shim, program, *shaders], env=environment, capture_output=True, text=True, check=False)
    if run.returncode != 0:
        sys.exit(f"{run.stderr}{gpu}: the driver in {mesa} failed with status {run.returncode}")
    device, *lines = run.stdout.splitlines()
    if name_part not in device:
        sys.exit(f"{gpu}: the driver compiled for another GPU, {device}")

    statistics: dict[str, dict[str, str]] = defaultdict(dict)
    for line in lines:
        shader, name, value = line.split("\t")
        statistics[shader][name] = value
    return {shader.stem: usage_of(statistics[shader.stem], gpu) for shader in shaders}


def usage_of(statistics: dict[str, str], gpu: str) -> Usage:
    driver = GPUS[gpu][0]
    try:
        spills = sum(int(statistics[name]) for name in driver.spills)
        return Usage(int(statistics[driver.registers]), spills, int(statistics[driver.scratch]))
    except KeyError as missing:
        sys.exit(f"{gpu}: the driver has no statistic {missing}; give its new name in {__file__}")


def read_known_spills() -> dict[tuple[str, str], tuple[int, int]]:
    lines = KNOWN_SPILLS.read_text(encoding="utf-8").splitlines()
    rows = (line.split() for line in lines if line and not line.startswith("#"))
    return {(gpu, shader): (int(spills), int(scratch)) for gpu, shader, spills, scratch in rows}


def print_table(usages: dict[str, dict[str, Usage]], shaders: list[str]) -> None:
    def cell(usage: Usage) -> str:
        return f"{usage.registers}+{usage.spills}/{usage.scratch}" if usage.spills or usage.scratch else str(usage.registers)

    rows = [["shader", *usages]] + [[shader, *(cell(usages[gpu][shader]) for gpu in usages)] for shader in shaders]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    print("Registers, in each driver's own unit, and where there are any: +spills/bytes of scratch memory")
    for row in rows:
        print("  ".join(text.ljust(width) for text, width in zip(row, widths, strict=True)).rstrip())


def count_new_spills(usages: dict[str, dict[str, Usage]]) -> int:
    known = read_known_spills()
    count = 0
    for gpu, by_shader in usages.items():
        for shader, usage in by_shader.items():
            spills, scratch = known.get((gpu, shader), (0, 0))
            found = f"{shader} on {gpu} has {usage.spills} spills and {usage.scratch} bytes of scratch memory"
            if usage.spills > spills or usage.scratch > scratch:
                print(f"FAILED: {found}, but only {spills} and {scratch} are known")
                count += 1
            elif (usage.spills, usage.scratch) != (spills, scratch):
                print(f"note: {found} now; lower its line in {KNOWN_SPILLS.name}")
    return count


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/check-shaders")
    parser.add_argument("--mesa", type=Path, required=True)
    parser.add_argument("--built", type=Path, required=True)
    parser.add_argument("--jobs", type=int, required=True)
    parser.add_argument("names", nargs="*")
    arguments = parser.parse_args()

    listed = sorted(map(Path, (arguments.built / "shaders.txt").read_text(encoding="utf-8").splitlines()))
    kernels = {shader: shader.stem.split("-")[0] for shader in listed}
    for name in arguments.names:
        if name not in GPUS and name not in kernels.values():
            sys.exit(f'"{name}" is neither a kernel nor a GPU; the GPUs are {", ".join(GPUS)}')
    gpus = [gpu for gpu in GPUS if gpu in arguments.names] or list(GPUS)
    shaders = [shader for shader in listed if kernels[shader] in arguments.names] or listed

    program = arguments.built / "shader_statistics"
    with ThreadPoolExecutor(arguments.jobs) as pool:
        results = pool.map(lambda gpu: compile_for(gpu, arguments.mesa, program, shaders), gpus)
        usages = dict(zip(gpus, results, strict=True))
    print_table(usages, [shader.stem for shader in shaders])
    if count_new_spills(usages) > 0:
        sys.exit(f"Make those kernels need fewer registers, or else enter their spills in {KNOWN_SPILLS}")
    print(f"No new spills in {len(shaders)} shaders on {len(gpus)} GPUs")


if __name__ == "__main__":
    main()
