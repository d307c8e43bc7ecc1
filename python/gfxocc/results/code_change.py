from .._record import Record
from .loops import Loop, SpillCounts
from .memory import LdsAccess


class CodeTotals(Record):
    peak: int
    demand: int | None


class HotCode(Record):
    """One trip of one wave through the code that does most of the work."""

    is_loop: bool
    unit: str
    work: float
    instructions: float
    global_loads: float
    global_load_bytes: float
    lds_accesses: float
    lds_bytes: float
    waits: float
    agpr_copies: float
    lane_copies: float
    work_per_byte: float
    unknown_lds: float
    unknown_global: float
    busy_matrix: float | None
    busy_valu: float | None
    busy_lds: float | None
    busy_vmem: float | None
    cycles: float | None
    cycles_fast_memory: float | None
    cycles_slow_memory: float | None
    cycles_worst_addresses: float | None


class HotCodeChange(Record):
    before: HotCode
    after: HotCode
    estimated_cycles: str | None


class LineFacts(Record):
    """A source line in one build."""

    file: str | None
    line: int | None
    total_vgprs: int | None
    registers: int
    spills: SpillCounts


class LineChange(Record):
    before: LineFacts | None
    after: LineFacts | None


class LoopChange(Record):
    before: Loop | None
    after: Loop | None


class ConflictChange(Record):
    """The worst read, write or atomic of a line in each build."""

    before: LdsAccess | None
    after: LdsAccess | None


class CodeChange(Record):
    """The lines, loops and LDS conflicts that differ between two builds of a kernel."""

    before: CodeTotals
    after: CodeTotals
    lines: list[LineChange]
    loops: list[LoopChange]
    conflicts: list[ConflictChange]
