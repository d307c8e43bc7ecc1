"""The types of gfxocc's results. Their attributes are the keys of the JSON."""

from .advice import Advice, Gap, Outcome, SourceChange
from .code_change import CodeChange, CodeTotals, ConflictChange, LineChange, LineFacts, LoopChange
from .cycles import (AwaitedAccess, Cycles, FunctionCycles, InstructionCycles, LineCycles,
                     PipeShares, WaitCycles, WaitShares)
from .kernel import (Allocation, Budget, CompilerAnswer, Kernel, Launch, Needs, NextLevel, Note,
                     Occupancy, SetBy)
from .loops import (BytesAsked, InstructionMix, LoadsInFlight, Loop, LoopPeak, MainLoop,
                    SpillCounts, TripCounts)
from .memory import Collision, Coverage, Cure, GlobalAccess, LdsAccess, Memory
from .pressure import (AllocationCause, BlockPressure, Demand, Frame, Instruction, LinePressure,
                       LiveGroup, PeakSite, Pressure, PrivateAccess, RangePressure, RegisterCap,
                       Registers, Roles, SchedulerPressure, Site, Spill)
from .report import Change, Family, Function, ReadError, Report, UnmatchedLaunch

__all__ = ["Advice", "Gap", "Outcome", "SourceChange",
           "AwaitedAccess", "Cycles", "FunctionCycles", "InstructionCycles", "LineCycles",
           "PipeShares", "WaitCycles", "WaitShares",
           "Allocation", "AllocationCause", "BlockPressure", "Budget", "BytesAsked", "Change",
           "CodeChange", "CodeTotals", "CompilerAnswer", "Demand", "Family", "Frame", "Function",
           "Instruction", "InstructionMix", "Kernel", "Launch", "LineChange", "LineFacts",
           "LinePressure", "LiveGroup", "LoadsInFlight", "Loop", "LoopChange", "LoopPeak",
           "MainLoop", "Needs", "NextLevel", "Note", "Occupancy", "PeakSite", "Pressure",
           "PrivateAccess", "RangePressure", "ReadError", "RegisterCap", "Registers", "Report",
           "Roles", "SchedulerPressure", "SetBy", "Site", "Spill", "SpillCounts", "TripCounts",
           "UnmatchedLaunch", "Collision", "Coverage", "Cure", "GlobalAccess", "LdsAccess",
           "Memory", "ConflictChange"]
