"""Tells whether a pair's stored scores are still those that a run would give."""

import hashlib
import json
import stat
from pathlib import Path

from . import Error, Options, _files, _native
from .manifest import Pair


def digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()


def of_pair(pair: Pair, options: Options, options_fingerprint: str) -> str:
    return digest([options_fingerprint, *sizes_and_times(pair, options)])


def sizes_and_times(pair: Pair, options: Options) -> list[tuple[int, int] | None]:
    """Videos and their segments count by size and time of change, since reading them would take as long as scoring."""
    files = _native.list_files(*_files.request(*pair, options))
    return [size_and_time(file, is_segment=file not in map(str, pair)) for file in files]


def size_and_time(video: str, is_segment: bool = False) -> tuple[int, int] | None:
    try:
        status = Path(video).stat()
    except OSError as error:
        if is_segment:  # Scoring reports a missing segment itself, and may have been told to allow it.
            return None
        raise Error(f'cannot open "{video}": {error.strerror}') from None
    if not stat.S_ISREG(status.st_mode):
        raise Error(
            f'"{video}" is not a regular file; a batch cannot read pipes, devices or folders, so give the path of a video file'
        )
    return status.st_size, status.st_mtime_ns
