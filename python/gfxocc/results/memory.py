from .._record import Record


class Collision(Record):
    first_lane: int
    second_lane: int
    bank: int
    bytes_apart: int


class StrideBy(Record):
    argument: int
    name: str | None
    bytes: int
    offset: int | None


class LdsAccess(Record):
    address: int
    text: str
    file: str | None
    line: int | None
    loop_depth: int
    kind: str
    width: int | None
    certainty: str
    reason: str | None
    reason_address: int | None
    stride: int | None
    misaligned: bool | None
    ways: int | None
    cycles: int | None
    ideal_cycles: int | None
    extra_cycles: int | None
    min_cycles: int | None
    collision: Collision | None
    evidence: str | None
    disputed_ways: int | None
    assumes_alignment: bool
    stride_formula: str | None
    stride_by: StrideBy | None
    private_bytes: int | None


class GlobalAccess(Record):
    address: int
    text: str
    file: str | None
    line: int | None
    loop_depth: int
    kind: str
    width: int | None
    certainty: str
    reason: str | None
    reason_address: int | None
    stride: int | None
    segments: int | None
    ideal_segments: int | None
    stride_formula: str | None
    stride_by: StrideBy | None
    base_argument: int | None


class Cure(Record):
    kind: str
    address: int
    file: str | None
    line: int | None
    array_start: int
    array_bytes: int
    row_bytes: int
    column_bytes: int
    pad_bytes: int | None
    swizzle_rows: int | None
    accesses: int
    cycles_before: int
    cycles_after: int
    ideal_cycles: int
    added_bytes: int
    waves_per_simd: float | None
    array: str | None
    swizzled_rows: int | None
    keeps_sweeps: bool


class Coverage(Record):
    exact: int
    up_to: int
    unknown: int
    not_analysed: int


class Memory(Record):
    shape: list[int] | None
    shape_from: str | None
    lds_extent: int | None
    coverage: Coverage
    unknown_calls: int
    settled_by_formula: int
    lds: list[LdsAccess]
    global_: list[GlobalAccess]
    cures: list[Cure]
