"""The wheel, installed outside the checkout, and Triton. These need conda-forge."""

import json
import re
import zipfile

import pytest

import conda_forge
from program import EXECUTABLE, kernels
from shell import execute
from toolchain import EXAMPLES, ROOT, hip, readelf_kernels

DESCRIBE_CANDIDATES = """
import json, gfxocc, distances
compiled = [distances.compile_for("gfx942", config) for config in distances.CANDIDATES]
compiled.append(distances.compile_for("gfx1100", distances.CANDIDATES[0]))
print(json.dumps([(kernel.metadata_group, gfxocc.from_triton(kernel).to_dict())
                  for kernel in compiled]))
"""
PROVE = """
import gfxocc, triton, distances
capped = triton.Config({"POINTS": 16, "CENTRES": 16, "waves_per_eu": 1})
print(gfxocc.from_triton(distances.compile_for("gfx942", capped), prove=True).advice[0].basis)
"""


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    execute(conda_forge.program("python"), "-m", "pip", "wheel", "--no-index", "-w", folder, ROOT,
            "--no-build-isolation", f"-Ccmake.define.GFXOCC_PREBUILT_PROGRAM={EXECUTABLE}",
            "-Ccmake.define.CMAKE_CXX_FLAGS_RELEASE=-O0")  # Halves the time to compile.
    [path] = folder.glob("*.whl")
    return path


@pytest.fixture(scope="module")
def scripts(wheel, triton_python):
    """The bin folder of a virtual environment that has the wheel and Triton."""
    environment = wheel.parent / "venv"
    execute(triton_python, "-m", "venv", "--system-site-packages", "--without-pip", environment)
    execute(environment / "bin/python", "-m", "pip", "install", "--no-index", wheel)
    return environment / "bin"


@pytest.fixture(scope="module")
def triton_variables(tmp_path_factory):
    return {"TRITON_CACHE_DIR": str(tmp_path_factory.mktemp("triton")),
            "PYTHONPATH": str(EXAMPLES / "triton")}


@pytest.fixture(scope="module")
def candidates(scripts, triton_variables):
    """For each kernel: the path of its code, Triton's own JSON, and what from_triton gave."""
    printed = execute(scripts / "python", "-c", DESCRIBE_CANDIDATES, env=triton_variables)
    return [(files["nearest_distance.hsaco"], read_json(files["nearest_distance.json"]), kernel)
            for files, kernel in json.loads(printed)]


def read_json(path):
    with open(path) as file:
        return json.load(file)


def launch_of(kernel):
    return kernel["dynamic_lds_bytes"], kernel["workgroup_size"], kernel["workgroup_size_from"]


def launch_in(settings):
    return settings["shared"], settings["num_warps"] * settings["warp_size"], "launch"


def test_the_wheel_has_llvm_once_and_the_notices(wheel):
    entries = zipfile.ZipFile(wheel).infolist()
    assert [entry.filename for entry in entries if entry.file_size > 1e7] == ["gfxocc/bin/gfxocc"]
    names = {entry.filename.rpartition("/")[2] for entry in entries}
    assert names >= {"py.typed", "_model.pyi", "LICENSE", *(p.name for p in ROOT.glob("notices/*"))}


def test_the_wheel_scans_librocrand(scripts, librocrand):
    expected = kernels(librocrand)
    printed = execute(scripts / "python", "-c", "import gfxocc, json, sys; "
                      "print(json.dumps(gfxocc.scan(sys.argv[1]).to_dict()))", librocrand)
    assert json.loads(printed)["kernels"] == expected
    execute(scripts / "gfxocc", librocrand, "-o", "scan.json")
    assert read_json("scan.json")["kernels"] == expected
    assert "unknown target" in execute(scripts / "gfxocc", "calc", "-t", "nothing", exit=2)


def test_the_wheel_advises(scripts):
    unpadded = hip(EXAMPLES / "signal.hip", "signal.o", "-DPAD=0")
    assert "[lds_conflict]" in execute(scripts / "gfxocc", "advise", unpadded)


def test_from_triton_gives_the_launch_and_the_counts(candidates):
    for code, settings, kernel in candidates:
        [stated] = readelf_kernels(code)
        assert launch_of(kernel) == launch_in(settings)
        assert kernel["total_vgprs"] == stated[".vgpr_count"]
        assert kernel["vgpr_spills"] == stated[".vgpr_spill_count"]
        assert kernel["occupancy"]["launchable"] == (settings["shared"] <= 65536)


def test_from_triton_gives_the_advice_and_the_cycles_of_the_cache(candidates):
    for code, _, kernel in candidates:
        assert kernel["advice"] == kernels("advise", code)[0]["advice"]
        assert kernel["cycles"] == kernels("cycles", code)[0]["cycles"]
    assert candidates[0][2]["cycles"]["busy"]["matrix"] > 0
    assert candidates[2][2]["advice"][0]["code"] == "relax_waves_per_eu"


def test_from_triton_proves_its_advice_on_request(scripts, triton_variables, tmp_path):
    own_cache = triton_variables | {"TRITON_CACHE_DIR": str(tmp_path)}
    assert execute(scripts / "python", "-c", PROVE, env=own_cache).strip() == "compiled"


def test_a_triton_cache_scans_with_the_jsons_lds_and_workgroup_size(candidates, triton_variables):
    found = kernels(triton_variables["TRITON_CACHE_DIR"])
    assert sorted((kernel["file"], launch_of(kernel)) for kernel in found) == sorted(
        (code, launch_in(settings)) for code, settings, _ in candidates)


def test_the_example_drops_what_spills_or_cannot_launch(scripts, candidates, triton_variables):
    printed = execute(scripts / "python", EXAMPLES / "triton/prune_candidates.py",
                      env=triton_variables)
    assert re.findall(r"warps: (\w+)", printed) == ["kept", "kept", "spills", "cannot"]
