"""The tasks of a batch. They are apart from the rest so that a new worker has little to import."""

import warnings
from collections.abc import Callable
from contextlib import chdir, nullcontext
from typing import Any, TypeVar

from . import Options, VmafWarning

_Value = TypeVar("_Value")


def call(function: Callable[..., _Value], folder: str | None, options: Options, *arguments: Any) -> _Value:
    """Calls a function of `chunks`, in the folder where relative paths in the options start, if there are any."""
    with chdir(folder) if folder else nullcontext(), warnings.catch_warnings(action="ignore", category=VmafWarning):
        return function(*arguments, **options)  # its warnings travel in the chunk
