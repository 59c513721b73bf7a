"""Tells whether a pair's stored scores are still those that a run would give."""

import hashlib
import json
import stat
from collections.abc import Iterable
from pathlib import Path

from . import Error, Options, __version__, _files, _native
from .manifest import Pair
from .options import file_words

_HARDWARE = ("threads", "backend", "device", "sessions")  # they do not change scores


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()


def of_options(options: Options, model_files: Iterable[str]) -> str:
    models = [hashlib.sha256(Path(path).read_bytes()).hexdigest() for path in model_files]
    words = file_words({name: value for name, value in sorted(options.items()) if name not in _HARDWARE})
    return _digest([__version__, words, models])


def of_pair(pair: Pair, options: Options, options_fingerprint: str) -> str:
    """Videos and their segments count by size and time of change, since reading them would take as long as scoring."""
    files = _native.list_files(*_files.request(*pair, options))
    return _digest([options_fingerprint, *(_size_and_time(file, is_segment=file not in map(str, pair)) for file in files)])


def _size_and_time(video: str, is_segment: bool) -> tuple[int, int] | None:
    try:
        status = Path(video).stat()
    except OSError as error:
        if is_segment:  # Scoring says what that means, and may have been told to allow it.
            return None
        raise Error(f'cannot open "{video}": {error.strerror}') from None
    if not stat.S_ISREG(status.st_mode):
        raise Error(f'"{video}" is no regular file')
    return status.st_size, status.st_mtime_ns
