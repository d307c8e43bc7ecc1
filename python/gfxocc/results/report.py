from .._record import Record
from .code_change import CodeChange, HotCodeChange
from .kernel import Kernel


class Function(Record):
    """A device function of assembly or IR. Its counts include those of all that it calls."""

    name: str
    demangled: str
    file: str | None
    member: str | None
    target: str | None
    target_features: str | None
    vgprs: int | None
    agprs: int | None
    total_vgprs: int | None
    sgprs: int | None
    scratch_bytes: int | None
    dynamic_stack: bool
    recursive: bool
    calls: list[str]
    calls_unknown: bool


class Family(Record):
    """All instantiations of a template. `kernels` and `spilling` are counts."""

    name: str
    kernels: int
    targets: list[str]
    min_waves: float | None
    max_waves: float | None
    spilling: int | None
    max_total_vgprs: int | None
    max_vgpr_spills: int | None
    max_scratch_bytes: int | None
    time_share: float | None
    limited_by: list[str] | None


class UnmatchedLaunch(Record):
    """A name in a profile that fits no kernel of the inputs, or several."""

    name: str
    workgroup_size: int
    dispatches: int
    time_share: float | None
    candidates: list[str]


class Change(Record):
    name: str
    target: str | None
    target_features: str | None
    file: str | None
    member: str | None
    verdict: str
    reason: str
    before: Kernel | None
    after: Kernel | None
    code: CodeChange | None
    identical: bool | None
    findings_added: list[str] | None
    findings_removed: list[str] | None
    hot_code: HotCodeChange | None


class ReadError(Record):
    file: str | None
    member: str | None
    message: str


class Report(Record):
    """The kernels in input order and, from `diff`, the changes from the worst."""

    schema: int
    config: str | None
    kernels: list[Kernel]
    families: list[Family] | None
    functions: list[Function] | None
    unmatched: list[UnmatchedLaunch] | None
    changes: list[Change] | None
    skipped: list[ReadError] | None
    errors: list[ReadError]
