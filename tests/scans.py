"""Saved scans written by hand, for comparisons that need no compiler."""

import json
from pathlib import Path

BASE = {"name": "k", "target": "gfx942", "target_features": "", "wave_size": 64, "vgprs": 100,
        "agprs": 0, "total_vgprs": 100, "sgprs": 20, "lds_bytes": 0, "scratch_bytes": 0,
        "dynamic_stack": False, "vgpr_spills": 0, "sgpr_spills": 0, "workgroup_size": 256,
        "workgroup_size_from": "bound"}


def saved(path, *records):
    kernels = [BASE | record for record in records]
    Path(path).write_text(json.dumps({"schema": 1, "kernels": kernels}))
    return path
