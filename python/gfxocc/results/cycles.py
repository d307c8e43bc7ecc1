from .._record import Record


class PipeShares(Record):
    matrix: float
    valu: float
    salu: float
    lds: float
    vmem: float


class WaitShares(Record):
    vmem: float
    lds: float
    smem: float
    barrier: float
    issue: float


class AwaitedAccess(Record):
    address: int
    file: str | None
    line: int | None
    counter: str
    trips_ahead: int
    instructions_between: int
    needs_address: int | None


class WaitCycles(Record):
    address: int
    file: str | None
    line: int | None
    counter: str
    cycles: float | None
    share: float
    estimated_share: float | None
    loads: list[AwaitedAccess]
    stores: list[AwaitedAccess]


class LineCycles(Record):
    file: str | None
    line: int | None
    cycles: float | None
    share: float
    waiting: float
    waits_for: str | None


class FunctionCycles(Record):
    function: str
    share: float
    own_share: float


class InstructionCycles(Record):
    address: int
    file: str | None
    line: int | None
    text: str
    cycles: float | None
    share: float
    waiting: float


class Cycles(Record):
    """Where a trip of the hot code goes. None of it is a kernel's time."""

    basis: str
    profile: str | None
    is_loop: bool
    address: int
    file: str | None
    line: int | None
    kernel_share: float | None
    waves_per_simd: float | None
    per_trip: float | None
    busy: PipeShares | None
    waiting: WaitShares
    waits: list[WaitCycles]
    lines: list[LineCycles]
    functions: list[FunctionCycles]
    instructions: list[InstructionCycles] | None
