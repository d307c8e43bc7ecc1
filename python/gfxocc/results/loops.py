from .._record import Record


class SpillCounts(Record):
    scratch: int
    agpr: int
    lane: int


class InstructionMix(Record):
    valu: int
    matrix: int
    salu: int
    smem: int
    vmem: int
    lds: int
    branch: int
    wait: int
    barrier: int
    nop: int


class BytesAsked(Record):
    """Asked for with every lane active, which is not traffic."""

    global_load: int
    global_store: int
    lds_load: int
    lds_store: int
    scratch_load: int
    scratch_store: int
    flat: int


class TripCounts(Record):
    """What one wave does in one trip of a loop's own blocks."""

    instructions: int
    spills: SpillCounts
    mix: InstructionMix
    bytes: BytesAsked
    matrix_cycles: int | None
    full_drains: int
    forced_drains: int
    lds_cycles: int | None


class LoopPeak(Record):
    total_vgprs: int
    sgprs: int


class LoadsInFlight(Record):
    vmem: int
    lds: int
    smem: int


class Loop(TripCounts):
    """Each count is the greatest over the paths of a trip."""

    parent: int | None
    depth: int
    address: int
    file: str | None
    line: int | None
    trips: int | None
    main: bool
    peak: LoopPeak
    loads_in_flight: LoadsInFlight
    least: TripCounts | None
    callee: str | None


class MainLoop(Record):
    index: int
    address: int
    file: str | None
    line: int | None
    total_vgprs: int
    scratch_spills: int
    peak_is_elsewhere: bool
