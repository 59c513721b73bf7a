"""Tells whether a pair's stored scores are still those that a run would give."""

import hashlib
import json
import stat
from collections.abc import Iterable
from pathlib import Path

from . import Error, Options, __version__
from .manifest import Pair
from .options import file_words

_HARDWARE = ("threads", "backend", "device")  # they do not change scores


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()


def of_options(options: Options, model_files: Iterable[str]) -> str:
    models = [hashlib.sha256(Path(path).read_bytes()).hexdigest() for path in model_files]
    words = file_words({name: value for name, value in sorted(options.items()) if name not in _HARDWARE})
    return _digest([__version__, words, models])


def of_pair(pair: Pair, options_fingerprint: str) -> str:
    """Videos count by size and time of change, since reading a catalogue would take as long as scoring it."""
    return _digest([options_fingerprint, *map(_size_and_time, pair)])


def _size_and_time(video: Path) -> tuple[int, int]:
    try:
        status = video.stat()
    except OSError as error:
        raise Error(f'cannot open "{video}": {error.strerror}') from None
    except ValueError as error:
        raise Error(f'cannot open "{video}": {error}') from None
    if not stat.S_ISREG(status.st_mode):
        raise Error(f'"{video}" is no regular file')
    return status.st_size, status.st_mtime_ns
