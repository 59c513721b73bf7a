"""Scores whole videos."""

from collections.abc import Sequence
from typing import Any, Unpack, overload

from . import _arrays, _files, _native
from ._arrays import Video
from .options import ArrayOptions, Options, StrPath, array_settings
from .result import Ladder, Result, results_of


@overload
def score(reference: StrPath, distorted: StrPath, **options: Unpack[Options]) -> Result: ...  # type: ignore[overload-overlap]
@overload
def score(reference: StrPath, distorted: Sequence[StrPath], **options: Unpack[Options]) -> Ladder: ...
@overload
def score(reference: Video, distorted: Video, **options: Unpack[ArrayOptions]) -> Result: ...
@overload
def score(reference: Video, distorted: list[Any], **options: Unpack[ArrayOptions]) -> Ladder: ...
def score(reference: Any, distorted: Any, **options: Any) -> Result | Ladder:
    """Scores a distorted video, or a list of them, against its reference.

    Videos are paths, or arrays of (frames, height, width): luma alone, or a tuple (y, u, v). Arrays are read in place,
    so they must not change during the call. A master playlist of several videos gives a Ladder, as a list does.
    """
    if _files.is_path(reference):
        ladder = results_of(_native.score_files(*_files.request(reference, distorted, options)))
        return ladder[0] if _files.is_path(distorted) and len(ladder) == 1 else ladder
    words, depth, rate = array_settings(options)
    ladder = results_of(_native.score_arrays(words, _arrays.export(reference, distorted), depth, rate))
    return ladder if isinstance(distorted, list) else ladder[0]
