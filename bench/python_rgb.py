#!/usr/bin/env python3
"""Times lockstep_vmaf.score on float RGB tensors: bench/python_rgb.py REF.y4m DIS.y4m [DEVICE] [FRAMES]

The clips are 8-bit 4:2:0, and are played to and fro until they have that many frames.
"""

import statistics
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import lockstep_vmaf
import torch


def read_rgb(path: str, device: str, frames: int) -> torch.Tensor:
    header, *stored = Path(path).read_bytes().split(b"FRAME\n")
    width, height = (int(word[1:]) for word in header.split()[1:3])
    samples = torch.frombuffer(bytearray(b"".join(stored)), dtype=torch.uint8).to(device).view(len(stored), -1).float()
    luma = (samples[:, : width * height].view(-1, height, width) - 16) / 219
    chroma = (samples[:, width * height :].view(-1, 2, height // 2, width // 2) - 128) / 224
    blue, red = torch.nn.functional.interpolate(chroma, scale_factor=2).unbind(1)
    clip = torch.stack([luma + 1.5748 * red, luma - 0.1873 * blue - 0.4681 * red, luma + 1.8556 * blue], 1).clamp(0, 1)
    last = len(clip) - 1
    return clip[[last - abs(frame % (2 * last) - last) for frame in range(frames)]]


def median_seconds(call: Callable[[], object], turns: int) -> float:
    """The first turn loads kernels, and does not count."""
    times = []
    for _ in range(turns + 1):
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return statistics.median(times[1:])


def main(reference: str, distorted: str, device: str = "cuda", frames: str = "600") -> None:
    pair = [read_rgb(path, device, int(frames)) for path in (reference, distorted)]

    def time_score(cut: Callable[[torch.Tensor], torch.Tensor | Iterator[torch.Tensor]], turns: int) -> float:
        return median_seconds(lambda: lockstep_vmaf.score(*(lockstep_vmaf.rgb(cut(clip), data_range=1) for clip in pair)), turns)

    for count in sorted({int(frames), min(int(frames), 200), min(int(frames), 32)}, reverse=True):
        seconds = time_score(lambda clip: clip[:count], 7)  # noqa: B023
        print(f"a tensor of {count} frames: {count / seconds:.0f} frames a second, {1000 * seconds:.1f} ms")
    print(f"an iterator of batches of 8: {int(frames) / time_score(lambda clip: iter(torch.split(clip, 8)), 5):.0f} frames a second")
    pair = [torch.nn.functional.interpolate(clip[:7], (64, 64), mode="area") for clip in pair]
    print(f"seven frames of 64x64: {1000 * time_score(lambda clip: clip, 500):.3f} ms")


if __name__ == "__main__":
    main(*sys.argv[1:])
