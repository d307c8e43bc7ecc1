"""How many waves of an AMD GPU kernel fit on the hardware, and what limits them."""

from ._calc import calc
from ._errors import Error, InputError, UsageError
from ._model import version as __version__
from ._reading import diff, pressure, scan
from ._triton import from_triton
from .results import Kernel, Report

__all__ = ["Error", "InputError", "Kernel", "Report", "UsageError", "__version__", "calc", "diff",
           "from_triton", "pressure", "scan"]
