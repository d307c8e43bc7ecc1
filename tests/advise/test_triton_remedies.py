"""Advice for Triton's cache, without proof. A build from the changed source judges each piece."""

import json
import random
import re
import shutil
import tarfile
from pathlib import Path

import pytest

from program import kernel, run
from triton_builds import Launch

TILE = {"BM": 128, "BN": 128, "BK": 32}
ROW = Launch("centre", "gfx1030", {"WIDTH": 4096}, {"num_warps": 1}, element="fp32")


def advice_for(entry):
    return kernel("advise", entry.cache, "--all")["advice"]


def waves_of(entry):
    return kernel(entry.cache)["occupancy"]["waves_per_simd"]


@pytest.mark.parametrize("launch, edit", [
    (ROW, "num_warps=2"),
    (Launch("attention", "gfx942", {"BQ": 32, "BK": 32, "HEAD": 256},
            {"num_warps": 16, "num_stages": 1}), "num_warps=8"),
    (Launch("gemm", "gfx90a", TILE, {"waves_per_eu": 5}), "waves_per_eu=4")],
    ids=["more warps", "fewer warps", "fewer waves"])
def test_the_first_advice_ends_the_spills(triton_build, launch, edit):
    assert triton_build(launch).figures()["scratch_bytes"] > 0
    pieces = advice_for(triton_build(launch))
    assert pieces[0]["edit"] == edit
    assert "private_array" not in [piece["code"] for piece in pieces]
    cured = triton_build(launch.after(pieces[0]))
    assert cured.figures()["scratch_bytes"] == 0
    assert not any(piece["change"].keys() & pieces[0]["change"] for piece in advice_for(cured))


def test_spills_on_gfx90a_are_those_that_the_listing_marks(triton_build):
    entry = triton_build(Launch("gemm", "gfx90a", TILE, {"waves_per_eu": 5}))
    marked = len(re.findall("Folded (Spill|Reload)", entry.file(".amdgcn").read_text()))
    pressure = kernel("pressure", entry.cache)["pressure"]
    assert sum(each["stores"] + each["loads"] for each in pressure["spills"]) == marked > 0
    assert pressure["private_accesses"] == 0


def test_a_cap_of_waves_is_lifted_by_naming_the_waves_that_it_gives(triton_build):
    launch = Launch("centre", "gfx942", {"WIDTH": 1024}, {"waves_per_eu": 2})
    [piece] = advice_for(triton_build(launch))
    assert waves_of(triton_build(launch)) == 2 and piece["edit"] == "waves_per_eu=8"
    assert piece["gives"]["waves_per_simd"] == waves_of(triton_build(launch.after(piece)))


def test_a_sweep_of_the_llvm_ir_takes_waves_as_a_maximum_too(triton_build):
    launch = Launch("centre", "gfx942", {"WIDTH": 1024}, {"waves_per_eu": 2})
    found = json.loads(run("sweep", triton_build(launch).file(".llir"), "--waves", "2", "-f",
                           "json").stdout)
    assert found["variants"][0]["kernels"][0]["occupancy"]["waves_per_simd"] == \
        waves_of(triton_build(launch))


def test_too_much_lds_takes_the_most_stages_that_fit(triton_build):
    launch = Launch("gemm", "gfx942", {"BM": 32, "BN": 32, "BK": 256}, {"num_stages": 4})
    [piece] = advice_for(triton_build(launch))
    assert (piece["code"], piece["edit"]) == ("cannot_launch", "num_stages=3")
    cured = triton_build(launch.after(piece))
    assert piece["gives"]["lds_bytes"] == cured.figures()["lds_bytes"] == 65536


def test_no_stages_are_offered_where_a_held_operand_is_too_large(triton_build):
    launch = Launch("attention", "gfx942", {"BQ": 256, "BK": 32, "HEAD": 256},
                    {"num_warps": 16, "num_stages": 3})
    [piece] = advice_for(triton_build(launch))
    assert piece["code"] == "cannot_launch" and piece["edit"] is None
    assert triton_build(launch.with_options(num_stages=1)).figures()["lds_bytes"] > 65536


def test_more_warps_fill_the_simds_that_lds_leaves_empty(triton_build):
    launch = Launch("gemm", "gfx942", {"BM": 64, "BN": 64, "BK": 64},
                    {"num_warps": 1, "num_stages": 3})
    [piece] = [each for each in advice_for(triton_build(launch)) if each["code"] == "low_occupancy"]
    assert waves_of(triton_build(launch)) < 1 and piece["edit"] == "num_warps=4"
    assert piece["gives"]["waves_per_simd"] == waves_of(triton_build(launch.after(piece)))


def test_a_loops_own_stages_outrank_the_option(triton_build):
    [piece] = advice_for(triton_build(Launch("staged_gemm", "gfx942", {"B": 64, "STAGES": 6})))
    assert piece["edit"] is None and "num_stages=6 in the tl.range" in piece["text"]


def test_gluon_gets_no_option_that_its_layouts_ignore(triton_build):
    entry = triton_build(Launch("centre_in_gluon", "gfx942", {"WIDTH": 4096, "RUN": 4},
                                {"num_warps": 1, "waves_per_eu": 8}, element="fp32"))
    assert advice_for(entry)[0]["change"].keys() == {"min_waves_per_eu"}


def test_only_gluon_is_told_of_a_conflict_that_no_option_cures(triton_build):
    def conflicts(launch):
        entry = triton_build(launch)
        ways = max(each["ways"] or 0 for each in kernel("memory", entry.cache)["memory"]["lds"])
        return ways > 1, [each["text"] for each in advice_for(entry) if "lds" in each["code"]]

    def transpose(phases):
        return Launch("transpose_in_gluon", "gfx942", {"PHASES": phases}, {"num_warps": 1},
                      element="fp32")

    has_conflict, [text] = conflicts(transpose(1))
    assert has_conflict and "larger max_phase" in text
    assert conflicts(transpose(64)) == (False, [])
    assert conflicts(Launch("gemm", "gfx942", {"BM": 32, "BN": 32, "BK": 256},
                            {"num_stages": 3})) == (True, [])


def narrow_instructions(entry):
    return len(re.findall(r"(?:buffer|global)_(?:load|store)_u?short",
                          entry.file(".amdgcn").read_text()))


def blamed(entry):
    return [name for piece in advice_for(entry) if piece["code"] == "narrow_access"
            for name in piece["change"].get("aligned_arguments", [])]


@pytest.mark.parametrize("name, sizes, options, arguments", [
    ("add_bias", {"ROUND": 1}, {}, ["x_ptr", "height", "width", "stride", "rounds"]),
    ("wrapped_copy", {}, {}, ["x_ptr", "y_ptr", "period", "shift", "limit", "rounds"]),
    ("gather", {}, {}, ["start"]),
    ("centre_in_gluon", {"WIDTH": 512, "RUN": 8}, {"num_warps": 1}, ["count"]),
    ("centre_in_gluon", {"WIDTH": 512, "RUN": 1}, {"num_warps": 1}, ["count"])])
def test_the_arguments_named_are_those_whose_alignment_widens_the_accesses(
        triton_build, name, sizes, options, arguments):
    def build(*unaligned):
        return triton_build(Launch(name, "gfx942", sizes, options, unaligned))

    guilty = [each for each in arguments
              if narrow_instructions(build(each)) > narrow_instructions(build())]
    assert sorted(blamed(build(*arguments))) == sorted(guilty)
    assert blamed(build()) == []


def test_the_line_that_rounds_an_argument_widens_the_accesses(triton_build):
    def build(multiple):
        return triton_build(Launch("add_bias", "gfx942", {"ROUND": multiple}, {}, ("stride",)))

    [piece] = [each for each in advice_for(build(1)) if each["code"] == "narrow_access"]
    assert "`stride = stride // 8 * 8`" in piece["text"] and "wrong results" in piece["text"]
    assert narrow_instructions(build(8)) < narrow_instructions(build(1))
    assert blamed(build(8)) == []


@pytest.mark.parametrize("locks", [0, 1])
def test_a_lock_keeps_its_fence(triton_build, locks):
    entry = triton_build(Launch("count_up", "gfx942", {"LOCKS": locks}, element="i32"))
    assert "buffer_wbl2" in entry.file(".amdgcn").read_text()
    assert ("device_fence" in [piece["code"] for piece in advice_for(entry)]) == (not locks)


def test_inductors_kernels_get_no_line_to_paste(triton_build):
    entry = triton_build(Launch("triton_poi_fused_copy_0", "gfx942", {}, {"waves_per_eu": 1},
                                ("xnumel",)))
    pieces = {piece["code"]: piece for piece in advice_for(entry)}
    assert [piece["edit"] for piece in pieces.values()] == [None, None]
    assert "TORCHINDUCTOR_MAX_AUTOTUNE=1" in pieces["next_level"]["text"]
    assert "//" not in pieces["narrow_access"]["text"]


def test_an_archive_of_the_cache_gets_the_same_advice(triton_build):
    entry = triton_build(Launch("add_bias", "gfx942", {"ROUND": 1}, {}, ("stride",)))
    with tarfile.open("cache.tar.gz", "w:gz") as archive:
        archive.add(entry.cache, "cache")
    assert kernel("advise", "cache.tar.gz", "--all")["advice"] == advice_for(entry) != []


def test_damaged_ir_never_stops_the_advice(triton_build):
    chance = random.Random(1)
    sources = [triton_build(Launch("add_bias", "gfx942", {"ROUND": 1}, {}, ("stride",))),
               triton_build(Launch("wrapped_copy", "gfx942", {}, {}, ("shift",))),
               triton_build(Launch("gemm", "gfx90a", TILE, {"waves_per_eu": 5}))]
    for number in range(45):
        entry = sources[number % len(sources)]
        words = re.split(r"(\W)", entry.file(".ttir").read_text())
        for _ in range(chance.choice([1, 10, 100])):
            words[chance.randrange(len(words))] = chance.choice([*words, "9" * 30, "0"])
        Path(f"{number}.ttir").write_text("".join(words))
        for extension in (".hsaco", ".json"):
            shutil.copy(entry.file(extension), f"{number}{extension}")
    assert len(json.loads(run("advise", ".", "-f", "json").stdout)["kernels"]) == 45


@pytest.mark.parametrize("message, remedy", [
    ("shared memory, Required: 98304, Hardware limit: 65536", "fewer num_stages"),
    ("threads, Required: 2048, Hardware limit: 1024", "num_warps=16")])
def test_tritons_error_is_a_kernel_that_cannot_launch(message, remedy):
    Path("run.log").write_text(f"triton.runtime.errors.OutOfResources: out of resource: {message}. "
                               "Reducing block sizes or `num_stages` may help.\n")
    found = kernel("advise", "run.log", "-t", "gfx942")
    [piece] = found["advice"]
    assert found["language"] == "triton" and not found["occupancy"]["launchable"]
    assert piece["code"] == "cannot_launch" and remedy in piece["text"]
