"""Scores whole videos."""

from collections.abc import Sequence
from typing import Any, Unpack, overload

from . import _files, _native, _videos
from .marks import Video
from .options import Options, StrPath, VideoOptions, video_settings
from .result import Ladder, Result, results_of


@overload
def score(reference: StrPath, distorted: StrPath, **options: Unpack[Options]) -> Result: ...  # type: ignore[overload-overlap]
@overload
def score(reference: StrPath, distorted: Sequence[StrPath], **options: Unpack[Options]) -> Ladder: ...  # type: ignore[overload-overlap]
@overload
def score(reference: Video, distorted: list[Any], **options: Unpack[VideoOptions]) -> Ladder: ...
@overload
def score(reference: Video, distorted: Video, **options: Unpack[VideoOptions]) -> Result: ...
def score(reference: Any, distorted: Any, **options: Any) -> Result | Ladder:
    """Scores a distorted video, or a list of them, against its reference.

    A video is a path; luma of the shape (frames, height, width), or a tuple (y, u, v); what `rgb`, `luma` or `yuv`
    gives; a PyAV container; or an iterator of frames. Whole arrays are read in place, so they must not change during
    the call. A master playlist of several videos gives a Ladder, as a list does.
    """
    videos = _videos.named(reference, distorted)
    paths = sum(map(_files.is_path, videos.values()))
    if paths == len(videos):
        run = _native.score_files(*_files.request(reference, distorted, options))
    else:
        words, depth, rate = video_settings(options, has_files=paths > 0)
        run = _native.score_videos(words, _videos.export_all(videos), depth, rate)
    ladder = results_of(run)
    return ladder if len(ladder) > 1 or _videos.is_ladder(reference, distorted) else ladder[0]
