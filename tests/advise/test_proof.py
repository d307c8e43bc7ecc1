"""Advice through the user's own command, against builds of the edited source."""

import json
import shlex
from pathlib import Path

import pytest

from advised import advice, built, command_for, counts, window
from planted import Source
from program import in_terminal, kernels, report, run
from toolchain import EXAMPLES, hip_command


def assert_is_exact(piece, *edited, **options):
    assert piece["basis"] == "compiled"
    real = counts(*edited, **options)
    assert {key: piece["gives"][key] for key in real} == real


def files():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def compiler(script):
    """A wrapper around clang, to which `script` can add something."""
    path = Path("cc").absolute()
    path.write_text(f'#!/bin/bash\n{script}\nexec clang-22 "$@"\n')
    path.chmod(0o755)
    return path


def test_every_kernel_of_a_file_is_proved_in_the_same_builds(tmp_path_factory):
    log = tmp_path_factory.mktemp("log") / "runs"
    sources = [window(140, bound=1024), window(90, waves=6), window(130, bound=1024, waves=5),
               Source("", "out[ID] = alpha;")]
    command = [compiler(f"echo >> {log}"), *command_for(*sources)[1:], "-MD"]
    Path("k.o").write_text("the user's own")
    before = files()
    bound, waves, both, clean = (each["advice"] for each in
                                 kernels("advise", "--wg", 256, "--", *command))
    assert files() == before and len(log.read_text()) <= 10
    assert (bound[0]["code"], bound[0]["change"]) == ("lower_workgroup_bound",
                                                      {"max_workgroup_size": 256})
    assert waves[0]["code"] == "relax_waves_per_eu" and len(both[0]["change"]) == 2
    assert clean == []
    for source, [piece] in zip(sources, [bound, waves, both]):
        assert piece["gives"]["vgpr_spills"] == 0
        assert_is_exact(piece, source.following(piece))


def test_waves_that_cost_nothing_are_found_however_far():
    command = [*hip_command(EXAMPLES / "signal.hip"), "--offload-device-only", "-c", "-o", "{out}"]
    [piece] = [each for each in advice("-k", "smooth", "--all", "--", *command)
               if each["basis"] == "compiled"]
    waves = piece["change"].get("min_waves_per_eu")
    flags = [f"-DWAVES={waves}"] if waves else piece["edit"].split()
    [[plain], [edited]] = [variant["kernels"] for more in ([], flags) for variant in report(
        "sweep", "-k", "smooth", "--set", "X=1", "--", *command, "-DX={X}", *more)["variants"]]
    assert piece["gives"]["total_vgprs"] == edited["total_vgprs"] < plain["total_vgprs"] - 20
    assert piece["gives"]["vgpr_spills"] == edited["vgpr_spills"] == 0


def test_more_waves_are_asked_for_only_if_the_compiler_grants_them():
    source = Source("", 'asm volatile("" ::: "v98");')
    [guess] = advice(built(source))
    assert guess["edit"] is None and "advise -- COMMAND" in guess["text"]
    [piece] = advice("--", *command_for(source))
    assert "min_waves_per_eu" not in piece["change"] and piece["edit"] is None
    assert "Asked for 5 waves" in piece["evidence"][-1]


def test_kernels_that_share_a_callee_are_each_proved_alone():
    callee = ("__attribute__((device, noinline)) void relax(const float* in, float* out, int n,"
              f" float alpha) {{ {window(20).body} }}\n")
    sources = [Source("", f"relax(in, out, n, alpha);\n{window(size).body}", bound=1024)
               for size in (140, 150)]
    first, _ = kernels("advise", "--wg", 256, "--", *command_for(*sources, before=callee))
    piece = first["advice"][0]
    assert_is_exact(piece, sources[0].following(piece), sources[1], before=callee)


def test_each_target_gets_its_own_advice():
    source = window(110, bound=1024)
    command = command_for(source, targets=["gfx906", "gfx1100"])
    found = {each["target"]: each["advice"]
             for each in kernels("advise", "--wg", 256, "--", *command)}
    [piece] = found["gfx906"]
    assert_is_exact(piece, source.following(piece), targets=["gfx906"])
    assert "lower_workgroup_bound" not in [each["code"] for each in found["gfx1100"]]


def test_commands_come_from_a_compilation_database():
    source = window(140, bound=1024)
    entries = [{"directory": str(Path.cwd()), "file": f"{name}.hip",
                "command": shlex.join(command_for(source, name=name))} for name in "abc"]
    Path("b.hip").write_text("syntax error")
    Path("build").mkdir()
    Path("build/compile_commands.json").write_text(json.dumps(entries))
    found = report("advise", "--wg", 256, "-p", "build", "a.hip", "b.hip", exit=3)
    [only], [error] = found["kernels"], found["errors"]
    assert_is_exact(only["advice"][0], source.following(only["advice"][0]))
    assert "b.hip" in error["file"] and "error" in error["message"]
    assert "other.hip" in run("advise", "-p", "build", "other.hip", exit=2).stderr


@pytest.mark.parametrize("script, words", [
    ('[[ $* == *forceattrs* ]] && echo "error: unknown argument \'-mllvm\'" >&2 && exit 1',
     "does not take"),
    ('[[ $* == *forceattrs* ]] && set -- "${@:1:$#-2}"', "ignores the settings"),
    ('set -- "$@" -emit-llvm', "LLVM IR")])
def test_a_compiler_that_takes_no_settings_leaves_the_advice_unproved(script, words):
    command = [compiler(script), *command_for(window(140, bound=1024))[1:]]
    done = run("advise", "--wg", 256, "-f", "json", "--", *command)
    assert "not proved" in done.stderr and words in done.stderr
    piece = json.loads(done.stdout)["kernels"][0]["advice"][0]
    assert (piece["code"], piece["basis"]) == ("lower_workgroup_bound", "estimated")


def test_the_compilers_warning_shows_a_minimum_that_lds_rules_out():
    body = "SHARED float t[8192]; t[ID] = in[ID]; SYNC out[ID] = t[n];"
    command = command_for(Source("", body, waves=4))
    [piece] = advice("--", *command)
    assert piece["code"] == "unreachable_waves_per_eu" and piece["change"]["min_waves_per_eu"] == 2
    assert advice("--", *command_for(Source("", body, waves=2))) == []


def test_a_terminal_sees_progress_and_the_line_to_paste():
    command = [compiler("sleep 0.2"), *command_for(window(140, bound=1024))[1:]]
    shown = in_terminal("advise", "--wg", 256, "--", *command, NO_COLOR="1")
    assert "Finished build" in shown and "__launch_bounds__(256)\n" in shown


@pytest.mark.parametrize("arguments", [[], ["k.o", "--", "clang"], ["-p", "build"], ["--"]])
def test_one_kind_of_input_at_a_time(arguments):
    assert "exactly one of these" in run("advise", *arguments, exit=2).stderr
