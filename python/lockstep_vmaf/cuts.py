"""Chooses the length of a batch's chunks, unless the user has given one."""

import math
from itertools import pairwise

Range = tuple[int, int | None]

# Every chunk of a compressed file reads all its packets, so chunks are few unless workers would go idle.
_CHUNKS_FOR_A_WORKER = 4
_MOST_JOINED = 100  # This bounds the work that is lost with a worker.


def shortest_chunk(on_gpu: bool) -> int:
    """Returns the fewest frames that repay the cost of opening the videos and the device."""
    return 20_000 if on_gpu else 500


def coarsened(ranges: list[Range], workers: int, uncut_ladders: int) -> list[Range]:
    """Turns the shortest ranges into fewer even ones. They get finer as the batch nears its end."""
    count = max(math.ceil(len(ranges) / _MOST_JOINED), _CHUNKS_FOR_A_WORKER * workers // uncut_ladders)
    if len(ranges) <= count:
        return ranges
    length = ranges[-1][0] * len(ranges) // (len(ranges) - 1)  # The last range has no end, so the length is estimated.
    firsts = [length * index // count for index in range(count)]
    return [*pairwise(firsts), (firsts[-1], None)]
