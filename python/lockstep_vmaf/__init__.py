"""VMAF and related video-quality metrics, for files, NumPy arrays and CUDA tensors."""

from . import _native, chunks
from ._arrays import Array, Video
from .errors import Diagnostic, Error, UsageError, VmafWarning
from .options import ArrayOptions, Options, check_options
from .result import Finding, Ladder, Result, Run
from .scorer import Scorer
from .scoring import score

__version__ = _native.version
__all__ = [
    "Array",
    "ArrayOptions",
    "Diagnostic",
    "Error",
    "Finding",
    "Ladder",
    "Options",
    "Result",
    "Run",
    "Scorer",
    "UsageError",
    "Video",
    "VmafWarning",
    "check_options",
    "chunks",
    "score",
]
