"""Reads compiled AMD GPU kernels, and finds their spills, conflicts, waits and occupancy."""

from ._banks import BankCost, bank_cost
from ._calc import calc
from ._errors import Error, InputError, UsageError
from ._model import version as __version__
from ._reading import advise, cycles, diff, memory, pressure, scan
from ._triton import from_triton
from .results import Kernel, Report

__all__ = ["BankCost", "Error", "InputError", "Kernel", "Report", "UsageError", "__version__",
           "advise", "bank_cost", "calc", "cycles", "diff", "from_triton", "memory", "pressure",
           "scan"]
