"""Errors, warnings and notes, in the command's words."""

import inspect
import logging
import warnings
from errno import EINVAL


class Error(Exception):
    """The message names the cause. `errno` classes it, as ENOENT does a missing file."""

    def __init__(self, message: str, errno: int = EINVAL) -> None:
        super().__init__(message)
        self.errno = errno


class UsageError(Error, ValueError):
    """Options or arrays that make no sense, or could be meant in more than one way."""


class VmafWarning(UserWarning):
    """A doubt about the videos or the options, which does not stop the scoring."""


def warn(message: str) -> None:
    """Blames the caller's line, not one of this package."""
    level, frame = 1, inspect.currentframe()
    while frame is not None and frame.f_globals.get("__name__", "").startswith("lockstep_vmaf."):
        level, frame = level + 1, frame.f_back
    warnings.warn(message, VmafWarning, stacklevel=level)


def note(message: str) -> None:
    logging.getLogger("lockstep_vmaf").info("%s", message)
