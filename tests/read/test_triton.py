import json
from pathlib import Path

import pytest

from program import codes, kernel, kernels, report, run
from toolchain import code_object, ir_function, llc
from wrappers import zipped


def cache_entry(key, shared, num_warps, **settings):
    """What Triton leaves for one kernel, with the name differing from the files' stem."""
    folder = Path("cache", key)
    folder.mkdir(parents=True)
    ir = ir_function("matmul_kernel", vgprs=100, size=(1, 64 * num_warps))
    code_object(folder / "matmul.hsaco", ir=ir)
    llc(ir, "k.s", "gfx942").rename(folder / "matmul.amdgcn")
    (folder / "matmul.llir").write_text(ir)
    (folder / "__grp__matmul.json").write_text('{"child_paths": {}}')
    (folder / "matmul.json").write_text(json.dumps(
        {"shared": shared, "num_warps": num_warps, "warp_size": 64, "num_stages": 2,
         "waves_per_eu": 0, **settings}, indent=1))
    return folder


def test_the_json_gives_the_launch_and_tells_variants_apart():
    cache_entry("A", 32768, 2)
    cache_entry("B", 131072, 8, waves_per_eu=2)
    fits, too_large = kernels("cache")
    assert (fits["lds_bytes"], fits["dynamic_lds_bytes"], fits["workgroup_size"]) == (0, 32768, 128)
    assert (fits["occupancy"]["waves_per_simd"], fits["compiler"]["waves"]) == (1, 4)
    assert (fits["occupancy"]["limited_by"], fits["workgroup_size_from"]) == (["lds"], "launch")
    assert not too_large["occupancy"]["launchable"]
    table = run("cache").stdout
    assert "[num_warps=2 num_stages=2]" in table and "waves_per_eu=2]" in table


def test_an_entry_counts_once_however_it_is_named():
    folder = cache_entry("A", 4096, 4)
    archive = zipped("cache.zip", {str(path): path.read_bytes() for path in folder.iterdir()})
    for inputs in [[folder], sorted(folder.iterdir()), [folder / "matmul.amdgcn"], [archive]]:
        assert kernel(*inputs)["dynamic_lds_bytes"] == 4096
    assert kernel(folder / "matmul.llir", "-t", "gfx942")["dynamic_lds_bytes"] == 4096
    assert ".hsaco" in run(folder / "matmul.json", exit=3).stderr


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_json_saved_on_windows(encoding):
    path = cache_entry("A", 4096, 4) / "matmul.json"
    path.write_text(path.read_text(), encoding=encoding, newline="\r\n")
    assert kernel("cache")["dynamic_lds_bytes"] == 4096


@pytest.mark.parametrize("text",
                         ['{"shared": 40', '{"num_warps": 4, "shared": "much"}', "[" * 10**6],
                         ids=["cut", "wrong-type", "deep"])
def test_broken_json_is_an_error_and_leaves_the_lds_unknown(text):
    (cache_entry("A", 4096, 4) / "matmul.json").write_text(text)
    result = report("cache", exit=3)
    assert "matmul.json" in result["errors"][0]["message"]
    assert "dynamic_lds_unknown" in codes(result["kernels"][0])
