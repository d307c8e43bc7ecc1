"""Advice stands in the user's own code."""

from pathlib import Path

import pytest

from advised import advice, built, command_for, line_with, window
from planted import Source
from program import kernel

BUMP = """__attribute__((device, {inlining})) inline void bump(float* bins, int at) {{
  bins[at] += 1;
}}
"""
TALLY = Source("", """float bins[90] = {};
  ROUNDS
    bump(bins, (int)in[k * 256 + ID]);
  out[ID] = bins[n];""")


def place_of(code, *arguments):
    piece = next(each for each in advice(*arguments) if each["code"] == code)
    return piece["file"], piece["line"]


@pytest.mark.parametrize("header, start, is_the_users", [
    ("mine.h", "", True), ("theirs.h", "#pragma GCC system_header\n", False),
    ("sdk/include/hip/bump.h", "", False)])
def test_code_from_a_system_header_is_placed_at_its_call(header, start, is_the_users):
    Path(header).parent.mkdir(parents=True, exist_ok=True)
    Path(header).write_text(start + BUMP.format(inlining="always_inline"))
    path = built(TALLY, before=f'#include "{header}"\n')
    expected = (header, 2) if is_the_users else ("k.hip", line_with("bump(bins"))
    assert place_of("private_array", path) == expected
    assert is_the_users or header not in str(advice(path))


def test_a_function_of_a_system_header_that_is_not_inlined_is_placed_at_its_call():
    Path("theirs.h").write_text(
        "#pragma clang system_header\n__attribute__((device, noinline)) inline float"
        " pick(int n, int at) { float own[90]; ROUNDS own[k] = k * at; return own[at]; }\n")
    path = built(Source("", "alpha += in[ID];\n  out[ID] = alpha * pick(n, ID);"),
                 before='#include "theirs.h"\n')
    assert place_of("private_array", path) == ("k.hip", line_with("pick(n"))


@pytest.mark.parametrize("helper, places", [
    ("float get(const float* p) { return *p; }", ["get(in +", "get(out +"]),
    ("float get(const float* p) {\n float own = *p;\n return 1 / own; }", ["own = *p"] * 2)])
def test_an_access_in_a_helper_of_one_line_is_placed_at_each_call(helper, places):
    body = "alpha += get(in + ID * 64);\n  out[ID] = alpha + get(out + ID + 256);"
    # Without always_inline, the compiler itself moves the load to the call.
    path = built(Source("", body), before=f"__attribute__((device, always_inline)) {helper}\n")
    reads = [each for each in kernel("memory", path)["memory"]["global"] if each["kind"] == "read"]
    assert sorted(each["line"] for each in reads) == [line_with(each) for each in places]
    assert place_of("strided_global", path, "--all") == ("k.hip", line_with(places[0]))


def test_calls_that_the_compiler_has_merged_are_placed_near_them():
    Path("theirs.h").write_text(
        "#pragma clang system_header\n__attribute__((device)) inline int"
        " share(int a, int b) {\n  return a / b + a % (b + 1) / (b + 2);\n}\n")
    body = """int own = in[ID];
  if (own > 5)
    own = share(own * 3, n);
  else
    own = share(own + 7, n);
  out[ID] = own;"""
    path = built(Source("", body), before='#include "theirs.h"\n')
    assert place_of("slow_division", path, "--all")[0] == "k.hip"


def test_a_command_needs_no_line_tables_and_a_bound_stands_at_the_declaration():
    command = [word for word in command_for(window(140, bound=1024)) if not word.startswith("-g")]
    assert place_of("lower_workgroup_bound", "--wg", 256, "--", *command) == (
        "k.hip", line_with("void k0("))


def test_a_loop_that_only_finishes_the_last_elements_is_not_the_hot_code():
    path = built(Source("", """if (ID < n / 4) ((float4*)out)[ID] = alpha / ((const float4*)in)[ID];
  for (int j = n / 4 * 4 + ID; j < n; j += 256) out[j] = alpha / in[j];"""))
    assert place_of("slow_division", path, "--all") == ("k.hip", line_with("(float4*)out"))
