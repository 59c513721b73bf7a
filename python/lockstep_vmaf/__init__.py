"""VMAF and related video-quality metrics, for files, NumPy arrays and CUDA tensors."""

from . import _native, chunks
from ._arrays import Array, Video
from .decisions import Comparison, LadderPlan, Search, compare, ladder, search
from .errors import Diagnostic, Error, UsageError, VmafWarning
from .options import ArrayOptions, Options, check_options
from .result import Finding, Ladder, Result, Run
from .scorer import Scorer
from .scoring import score

__version__ = _native.version
__all__ = [
    "Array",
    "ArrayOptions",
    "Comparison",
    "Diagnostic",
    "Error",
    "Finding",
    "Ladder",
    "LadderPlan",
    "Options",
    "Result",
    "Run",
    "Scorer",
    "Search",
    "UsageError",
    "Video",
    "VmafWarning",
    "check_options",
    "chunks",
    "compare",
    "ladder",
    "score",
    "search",
]
