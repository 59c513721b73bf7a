"""Scores frames as they come."""

import threading
from typing import Any, Self, Unpack

from . import _native, _videos
from .errors import UsageError
from .marks import Pictures
from .options import ArrayOptions, array_settings
from .result import Ladder, Result, results_of


class Scorer:
    """Takes one frame at a time, in order. The first frame settles the format, and the size of a ladder."""

    def __init__(self, **options: Unpack[ArrayOptions]) -> None:
        words, depth, rate = array_settings(options)
        _native.check_options(words)
        self._scorer: _native.FrameScorer | None = _native.FrameScorer(words, depth, rate)
        self._results: Ladder | None = None
        self._lock = threading.Lock()

    def push(self, reference: Pictures, distorted: Pictures | list[Any]) -> None:
        """Adds a frame: (height, width) of luma, a tuple (y, u, v), marked arrays, or one of Pillow or PyAV.

        `distorted` is a list for a ladder. The arrays may be refilled as soon as it returns. A refused frame changes nothing.
        """
        frames = [_videos.export_frames(name, video) for name, video in _videos.named(reference, distorted).items()]
        with self._lock:
            self._open().push(frames)

    def finish(self) -> Result:
        """Ends the video, and gives its scores."""
        results = self.finish_ladder()
        if len(results) > 1:
            raise UsageError(f"there are {len(results)} distorted videos; call finish_ladder() instead")
        return results[0]

    def finish_ladder(self) -> Ladder:
        """Ends the videos, and gives the scores of each."""
        with self._lock:
            if self._results is None:
                self._results = results_of(self._open().finish())
                self._close()
            return self._results

    def close(self) -> None:
        """Frees threads and memory, and drops unfinished scores."""
        with self._lock:
            self._close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _open(self) -> _native.FrameScorer:
        if self._scorer is None:
            raise UsageError("this Scorer is closed" if self._results is None else "this Scorer has finished")
        return self._scorer

    def _close(self) -> None:
        native, self._scorer = self._scorer, None
        if native is not None:
            native.close()
