"""Hands paths and options to the extension."""

import os
from collections.abc import Mapping, Sequence
from typing import Any

from .options import StrPath, file_words


def is_path(value: object) -> bool:
    return isinstance(value, str | os.PathLike)


def request(
    reference: StrPath, distorted: StrPath | Sequence[StrPath], options: Mapping[str, Any]
) -> tuple[list[str], StrPath, list[StrPath]]:
    paths: list[Any] = list(distorted) if isinstance(distorted, list | tuple) else [distorted]
    for path in (reference, *paths):
        if not is_path(path):
            raise TypeError(f"a {type(path).__name__} is not a path; only score() and Scorer accept arrays or frames")
    return file_words(options), reference, paths
