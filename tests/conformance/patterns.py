"""Small test videos made with integers alone, so that they are the same on every machine.

A recipe is "PATTERN DAMAGE WIDTHxHEIGHT CHROMA DEPTH", such as "rings blur 96x80 420 8".
"""

import functools
from pathlib import Path

FRAMES = 3
SUBSAMPLING = {"420": (2, 2), "422": (2, 1), "444": (1, 1)}


def scramble(*numbers):
    """A hash, from 0 to 65535."""
    state = 0
    for number in numbers:
        state = (state ^ number) * 0x9E3779B1 % 2**32
        state ^= state >> 15
    return state * 0x85EBCA6B % 2**32 >> 16


def triangle(phase, period):
    """A wave from 0 to 65535."""
    return abs(phase % period * 2 - period) * 65535 // period


# Each gives a 16-bit sample at column x and row y of frame t.
PATTERNS = {
    "rings": lambda x, y, t: 6000 + triangle((x + t - 30) ** 2 + (y - 20) ** 2, 900) * 3 // 4 + scramble(x, y, t) // 32,
    "tiles": lambda x, y, t: 5000 + scramble((x + 2 * t) // 7, (y + t) // 9) * 3 // 4,
    "weave": lambda x, y, t: 8000 + triangle(x + 3 * t, 23) // 3 + triangle(y - x // 3, 14) // 3,
    "static": scramble,
    "dusk": lambda x, y, t: 7000 + 9 * x + 5 * y + 40 * t,
}


def blur(rows, x, y):
    near = (rows[min(max(y + dy, 0), len(rows) - 1)][min(max(x + dx, 0), len(rows[0]) - 1)] for dx, dy in CROSS)
    return (2 * rows[y][x] + sum(near)) // 6


CROSS = ((-1, 0), (1, 0), (0, -1), (0, 1))
DAMAGES = {
    "blur": blur,
    "ringing": lambda rows, x, y: 3 * rows[y][x] - 2 * blur(rows, x, y),
    "blocks": lambda rows, x, y: (rows[y][x] + rows[y // 4 * 4][x // 4 * 4]) // 2,
    "steps": lambda rows, x, y: rows[y][x] // 512 * 512,
    "grain": lambda rows, x, y: rows[y][x] + scramble(x, y, rows[y][x]) // 16 - 2048,
}


@functools.cache
def write_pair(recipe, folder):
    """Returns the paths of the reference and the distorted video."""
    pattern, damage, size, chroma, depth = recipe.split()
    width, height = map(int, size.split("x"))
    across, down = SUBSAMPLING[chroma]
    header = f"YUV4MPEG2 W{width} H{height} F25:1 Ip A1:1 C{chroma}{'' if depth == '8' else 'p' + depth}\n".encode()
    videos = [bytearray(header), bytearray(header)]
    for frame in range(FRAMES):
        for video in videos:
            video += b"FRAME\n"
        for plane, (columns, lines) in enumerate([(width, height)] + 2 * [(width // across, height // down)]):
            clean = [[PATTERNS[pattern](x + 40 * plane, y, frame) for x in range(columns)] for y in range(lines)]
            if plane:
                clean = [[24576 + sample // 4 for sample in row] for row in clean]
            damaged = [[DAMAGES[damage](clean, x, y) for x in range(columns)] for y in range(lines)]
            for video, rows in zip(videos, (clean, damaged), strict=True):
                samples = (min(max(sample, 0), 65535) >> 16 - int(depth) for row in rows for sample in row)
                video += b"".join(sample.to_bytes(1 if depth == "8" else 2, "little") for sample in samples)
    paths = [Path(folder, f"{recipe.replace(' ', '_')}_{role}.y4m") for role in ("ref", "dis")]
    for path, video in zip(paths, videos, strict=True):
        path.write_bytes(video)
    return paths
