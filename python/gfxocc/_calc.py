from ._errors import UsageError
from ._model import calculate
from .results import Kernel


def calc(
    target: str,
    *,
    vgprs: int | None = None,
    agprs: int | None = None,
    sgprs: int | None = None,
    lds_bytes: int | None = None,
    dynamic_lds_bytes: int | None = None,
    workgroup_size: int | tuple[int, int] | None = None,
    wave_size: int | None = None,
    cu_mode: bool = False,
    waves_per_eu: int | tuple[int, int] | None = None,
    dynamic_vgpr_block: int | None = None,
    llvm: int = 22,
) -> Kernel:
    """The hardware's and the compiler's answers for a kernel with these counts.

    `target` is a target or a product. `vgprs` are the architectural ones, and `sgprs` the total as
    compilers report it. A count that is left out is taken not to limit, and the workgroup size to
    be 256. Raises UsageError for an unknown target, or for what the target does not have.
    """
    try:
        return Kernel(calculate(target, vgprs, agprs, sgprs, lds_bytes, dynamic_lds_bytes,
                                workgroup_size, wave_size, cu_mode, waves_per_eu,
                                dynamic_vgpr_block, llvm))
    except ValueError as error:
        raise UsageError(*error.args) from None
