from .._record import Record
from .advice import Advice, Gap
from .cycles import Cycles
from .memory import Memory
from .pressure import Pressure


class Allocation(Record):
    """What the hardware takes, after padding and granules."""

    vgprs: int
    sgprs: int | None
    lds_bytes: int


class Needs(Record):
    """The largest values that reach the next level. Only those that must fall are set."""

    total_vgprs: int | None
    vgprs: int | None
    agprs: int | None
    sgprs: int | None
    lds_bytes: int | None
    workgroup_size: int | None
    padding: int | None


class NextLevel(Record):
    workgroups: int
    waves_per_simd: float
    needs: Needs


class Budget(Record):
    """The largest values that keep today's level."""

    total_vgprs: int
    sgprs: int | None
    lds_bytes: int


class Occupancy(Record):
    """The hardware's answer: the whole workgroups that are resident on a CU or WGP."""

    launchable: bool
    per: str
    workgroups: int
    waves_per_simd: float
    max_waves_per_simd: int
    limited_by: list[str]
    next: NextLevel | None
    keeps: Budget | None
    cooperative_grid: int | None


class CompilerAnswer(Record):
    """What LLVM prints as `; Occupancy:` and writes into the descriptor."""

    llvm: int
    waves: int | None
    min_waves: int | None
    vgpr_blocks: int | None
    sgpr_blocks: int | None
    accum_offset: int | None
    padded_vgprs: int | None
    padded_sgprs: int | None


class SetBy(Record):
    """The function that sets each of a kernel's counts."""

    vgprs: str | None
    agprs: str | None
    sgprs: str | None


class Launch(Record):
    """What a profile says of a kernel's launches."""

    dispatches: int
    nanoseconds: float | None
    time_share: float | None
    grid_workgroups: int | None


class Note(Record):
    code: str
    text: str


class Kernel(Record):
    """One kernel for one target. What the input does not tell is None."""

    name: str | None
    demangled: str | None
    variant: str | None
    file: str | None
    member: str | None
    target: str | None
    target_features: str | None
    chip: str | None
    product: str | None
    wave_size: int | None
    cu_mode: bool | None
    trap_handler: bool | None
    dynamic_vgpr_block: int | None
    vgprs: int | None
    agprs: int | None
    total_vgprs: int | None
    sgprs: int | None
    lds_bytes: int | None
    dynamic_lds_bytes: int | None
    scratch_bytes: int | None
    dynamic_stack: bool | None
    vgpr_spills: int | None
    sgpr_spills: int | None
    workgroup_size: int
    workgroup_size_from: str
    min_workgroup_size: int | None
    max_workgroup_size: int | None
    allocated: Allocation | None
    occupancy: Occupancy | None
    compiler: CompilerAnswer
    set_by: SetBy | None
    launch: Launch | None
    notes: list[Note]
    language: str | None
    callee_vgpr_spills: int | None
    callee_sgpr_spills: int | None
    code_hash: str | None
    pressure: Pressure | None
    memory: Memory | None
    cycles: Cycles | None
    advice: list[Advice] | None
    assessment: str | None
    minor_pieces: int | None
    gaps: list[Gap] | None
