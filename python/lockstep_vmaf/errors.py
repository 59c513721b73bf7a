"""Defines the package's errors, warnings and notes, whose messages are the same as the command's."""

import inspect
import logging
import warnings
from dataclasses import dataclass
from errno import EINVAL
from typing import Literal, TypeAlias

Fields: TypeAlias = dict[str, int | float | str]


@dataclass(frozen=True)
class Diagnostic:
    """Programs act on the code and the fields. The message is for people, and its wording may change."""

    severity: Literal["note", "warning"]
    code: str
    fields: Fields
    message: str


class Error(Exception):
    """The message names the cause. `errno` classifies it, such as ENOENT for a missing file.

    `code` and `fields` are those of a Diagnostic. The code is empty for a failure that has none of its own.
    """

    def __init__(self, message: str, errno: int = EINVAL, code: str = "", fields: Fields | None = None) -> None:
        super().__init__(message)
        self.errno = errno
        self.code = code
        self.fields = fields or {}


class UsageError(Error, ValueError):
    """Raised for options or arrays that are invalid or ambiguous."""


class VmafWarning(UserWarning):
    """Warns of a possible problem with the videos that does not stop the scoring."""

    def __init__(self, message: str, code: str = "", fields: Fields | None = None) -> None:
        super().__init__(message)
        self.code = code
        self.fields = fields or {}


def report(diagnostic: Diagnostic) -> None:
    """Logs a note, or issues a warning that blames the caller's line and not one of this package."""
    if diagnostic.severity == "note":
        logging.getLogger("lockstep_vmaf").info("%s", diagnostic.message)
        return
    level, frame = 1, inspect.currentframe()
    while frame is not None and frame.f_globals.get("__name__", "").startswith("lockstep_vmaf."):
        level, frame = level + 1, frame.f_back
    warnings.warn(VmafWarning(diagnostic.message, diagnostic.code, diagnostic.fields), stacklevel=level)
