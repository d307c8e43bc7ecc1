"""The types of gfxocc's results. Their attributes are the keys of the JSON."""

from .kernel import (Allocation, Budget, CompilerAnswer, Kernel, Launch, Needs, NextLevel, Note,
                     Occupancy, SetBy)
from .pressure import (AllocationCause, BlockPressure, Frame, Instruction, LinePressure, LiveGroup,
                       PeakSite, Pressure, RangePressure, Registers, SchedulerPressure, Spill)
from .report import Change, Function, ReadError, Report, UnmatchedLaunch

__all__ = ["Allocation", "AllocationCause", "BlockPressure", "Budget", "Change", "CompilerAnswer",
           "Frame", "Function", "Instruction", "Kernel", "Launch", "LinePressure", "LiveGroup",
           "Needs", "NextLevel", "Note", "Occupancy", "PeakSite", "Pressure", "RangePressure",
           "ReadError", "Registers", "Report", "SchedulerPressure", "SetBy", "Spill",
           "UnmatchedLaunch"]
