from .._record import Record


class SourceChange(Record):
    """All that must change together. All are None where only an edit by hand will do."""

    max_workgroup_size: int | None
    min_waves_per_eu: int | None
    sched_strategy: str | None
    workgroup_size: int | None
    lds_bytes: int | None
    total_vgprs: int | None
    sgprs: int | None
    lds_pad_bytes: int | None
    lds_row_bytes: int | None
    lds_swizzle_rows: int | None
    num_warps: int | None
    num_stages: int | None
    triton_options: dict[str, int | str] | None
    aligned_arguments: list[str] | None
    flags: list[str] | None


class Outcome(Record):
    """The kernel after a change, as far as that is known."""

    waves_per_simd: float | None
    total_vgprs: int | None
    vgpr_spills: int | None
    sgpr_spills: int | None
    loop_spills: int | None
    scratch_bytes: int | None
    lds_bytes: int | None
    lds_cycles: int | None
    segments: int | None


class Advice(Record):
    code: str
    basis: str
    file: str | None
    line: int | None
    address: int | None
    finding: str
    text: str
    edit: str | None
    evidence: list[str]
    change: SourceChange
    gives: Outcome
    share: float | None
    minor: bool
    array: str | None
    share_is_measured: bool


class Gap(Record):
    """What the advice could not judge, and what would help."""

    code: str
    text: str
