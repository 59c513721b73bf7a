"""Scores a clip in parts, on any machines, with exactly the scores of a single run.

Every call for one clip takes the same videos and options, except for those that choose hardware.
"""

from collections.abc import Iterable, Sequence
from typing import Unpack

from . import _files, _native
from .errors import UsageError, report
from .options import Options, StrPath
from .result import Ladder, Result, results_of


def count_frames(reference: StrPath, distorted: StrPath | Sequence[StrPath], **options: Unpack[Options]) -> int:
    """Returns the number of frames in a whole run. For a ladder, that is the length of its longest rendition."""
    return _native.count_frames(*_files.request(reference, distorted, options))


def divide(
    reference: StrPath, distorted: StrPath | Sequence[StrPath], frames: int, **options: Unpack[Options]
) -> list[tuple[int, int | None]]:
    """Returns ranges of about `frames` frames that cover the clip.

    There is only one if the videos are not seekable, or if each chunk would have to align them again.
    """
    if not 0 < frames < 2**32:
        raise UsageError(f"a chunk has 1 to {2**32 - 1} frames, not {frames}")
    return _native.divide(*_files.request(reference, distorted, options), frames)


def score_chunk(
    reference: StrPath, distorted: StrPath | Sequence[StrPath], first: int, end: int | None, **options: Unpack[Options]
) -> bytes:
    """Scores the frames from `first` up to but not including `end`, and returns the chunk as `vmaf --chunk` writes it.

    An `end` of None means the end of the clip. One chunk holds a whole ladder.
    """
    return _native.score_chunk(*_files.request(reference, distorted, options), f"{first}:{'' if end is None else end}")


def merge(chunks: Iterable[bytes | StrPath]) -> Result:
    """Returns the scores of one distorted video, from its chunks or their files in any order."""
    results = merge_ladder(chunks)
    if len(results) > 1:
        raise UsageError(f"the chunks hold {len(results)} distorted videos; call merge_ladder() instead")
    return results[0]


def merge_ladder(chunks: Iterable[bytes | StrPath]) -> Ladder:
    """Merges chunks as `merge` does, for any number of distorted videos."""
    if isinstance(chunks, bytes) or _files.is_path(chunks):
        raise TypeError("give a list of chunks, even if there is only one")
    results = results_of(_native.merge(list(chunks)))
    for diagnostic in {each.message: each for result in results for each in result.diagnostics}.values():
        report(diagnostic)
    return results
