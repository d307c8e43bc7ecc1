"""A true finding is minor where its cure would not repay its price."""

import pytest

from faulty import built, source_of
from program import kernel, kernels
from toolchain import tool


def pieces_by_kernel(code, texts):
    path = built(source_of({"": texts}))
    return {each["name"]: next(piece for piece in each["advice"] if piece["code"] == code)
            for each in kernels("advise", path, "--all")}


@pytest.mark.parametrize("code, step", [("slow_division", "v = 3 / v"),
                                        ("library_function", "v = sinf(v)")])
def test_accuracy_is_not_traded_in_a_stream_that_bandwidth_limits(code, step):
    """A wave's 512 bytes take 256 cycles at 2 a cycle, and one step takes under 64 instructions."""
    pieces = pieces_by_kernel(code, {name: f"""KERNEL(256) @(float* x) {{
  float v = x[BLOCK * 256 + ID];
  EACH(i, {steps}) {step} + 1;
  x[BLOCK * 256 + ID] = v;
}}""" for name, steps in [("light", 1), ("heavy", 40)]})
    assert pieces["light"]["minor"] and "bandwidth" in pieces["light"]["evidence"][-1]
    assert not pieces["heavy"]["minor"]


@pytest.mark.parametrize("code, least, step", [
    ("slow_division", 0.15, "x = 3 / x"),
    ("slow_division", 0.15, "x += __builtin_bit_cast(unsigned, x) / size"),
    ("strided_global", 0.15, "x += in[(k * 256 + ID) * 8]"),
    ("private_array", 1 / 3, "float big[2000]; big[size] = k; x += big[(int)x % 2000]"),
    ("lds_conflict", 1 / 3, "SHARED int last; x += __atomic_exchange_n(&last, (int)x, 0)"),
    ("serial_loads", 0.25, "EACH(r, 8) if (ID < size + r) x *= in[(k * 8 + r) * 256 + ID]"),
    ("narrow_access", 1 / 3, "x += ((const char*)in)[k * 256 + ID]"),
    ("serial_loads", 0.15,
     "EACH(r, 8) out[(k * 8 + r) * 256 + ID] = x += in[(k * 8 + r) * 256 + ID]")])
def test_a_dear_cure_needs_a_larger_share_than_a_cheap_one(code, least, step):
    pieces = pieces_by_kernel(code, {
        f"k{work}": f"""KERNEL(256) @(const float* in, float* out, unsigned size, int n) {{
  float x = ID;
  ROUNDS {{ {step}; EACH(i, {work}) x = x * x + 1; }}
  out[ID] = x;
}}""" for work in (*range(1, 65, 3), 128, 256, 512, 1024)}).values()
    # A share is printed with three digits.
    assert all(piece["share"] < least + 0.001 if piece["minor"] else piece["share"] > least - 0.001
               for piece in pieces)
    assert any(not piece["minor"] for piece in pieces)
    assert any(0.05 < piece["share"] < least for piece in pieces)


def test_what_hides_latency_waits_for_the_cure_of_a_ruling_stride():
    source = source_of({"": {"k": """KERNEL(256) @(const float* in, float* out, int* host, int n) {
  assert(n > 0, host);
  float sum = 0;
  ROUNDS EACH(j, 4) sum += in[SWAPPED ? (k * 4 + j) * 256 + ID : (ID * 4 + j) * 512 + k];
  out[ID] = sum;
}"""}})

    def shown(swapped):
        path = built(source, f"-DSWAPPED={swapped}")
        return [piece["code"] for piece in kernel("advise", path)["advice"]]

    assert (shown(0), shown(1)) == (["strided_global"], ["debug_code"])


def test_a_strided_write_counts_although_no_wave_waits_for_it():
    pieces = pieces_by_kernel("strided_global", {
        name: f"""KERNEL(256) @(const float* in, float* out) {{
  float x = in[BLOCK * 256 + ID];
  EACH(i, {work}) x = x * x + 1;
  out[ID / 2 * 4096 + BLOCK * 2 + ID % 2] = x;
}}""" for name, work in [("copies", 0), ("computes", 2000)]})
    assert pieces["copies"]["share"] > 0.25 and pieces["computes"]["minor"]


def test_a_wide_division_before_a_loop_does_not_name_the_narrow_one_in_it():
    [piece] = pieces_by_kernel("slow_division", {"k": """KERNEL(256) @(int* x, long all, int part) {
  int v = x[ID], n = all / part;
  ROUNDS v = v * 77 + v / part;
  x[ID] = v;
}"""}).values()
    assert "64-bit" not in piece["finding"] and "32-bit" not in piece["text"]


def test_a_pointer_that_was_an_integer_is_not_said_to_come_from_memory():
    pieces = pieces_by_kernel("flat_access", {
        name: f"""KERNEL(256) @(float* x, float** all, long bits, int n) {{
  ROUNDS ({pointer})[k * 256 + ID] = k;
}}""" for name, pointer in [("cast", "(float*)((long)x | bits)"), ("loaded", "all[BLOCK]")]})
    assert "from memory" in pieces["loaded"]["text"]
    assert "from memory" not in pieces["cast"]["text"]


def test_the_version_of_a_loop_for_a_step_of_one_is_not_judged_as_a_whole_wave():
    path = built(source_of({"": {"k": """KERNEL(256) @(const short* in, short* out, int threads) {
  SHARED short table[600];
  for (int i = ID; i < 576; i += threads) table[i] = in[i];
  SYNC;
  out[ID] = table[in[ID]];
}"""}}))
    assert "ds_write_b128" in tool("llvm-objdump", "-d", path).stdout
    assert not [piece for piece in kernel("advise", path, "--all")["advice"]
                if piece["code"].startswith("lds_")]
