"""Advice is ranked by the share of the hot code's cycles that its cure could save."""

from advised import advice, built, window
from planted import Source


def arithmetic(count):
    return f"EACH(i, {count}) x = x * x + alpha;"


def test_the_same_fault_is_minor_beside_much_other_work():
    def piece(work):
        path = built(Source("", f"""float bins[90];
  bins[n] = alpha;
  float x = in[ID];
  ROUNDS {{ x = bins[(int)x % 90] += x; {arithmetic(work)} }}
  out[ID] = x;"""))
        [only] = advice(path, "--all")
        assert only["code"] == "private_array" and advice(path) == ([] if only["minor"] else [only])
        return only

    alone, beside = piece(1), piece(4000)
    assert (alone["minor"], beside["minor"]) == (False, True)
    assert beside["share"] < 0.05 and alone["share"] > 0.5


def test_more_spills_in_the_same_loop_have_a_greater_share():
    few, many = (advice(built(window(size, bound=1024)), "--wg", 256)[0]["share"]
                 for size in (130, 180))
    assert 0 < few < many < 1


def test_a_conflict_is_weighed_against_the_loops_other_work():
    def conflict(work):
        path = built(Source("", f"""SHARED float t[64][64];
  float x = t[ID / 64][ID % 64] = in[ID];
  SYNC
  ROUNDS {{ x += t[ID % 64][k % 64]; {arithmetic(work)} }}
  out[ID] = x;"""))
        return next(each for each in advice(path, "--all") if each["code"] == "lds_conflict")

    # The four SIMDs share the banks, so the conflict takes 4 x 64 cycles of a trip. 2000 VALU
    # instructions take 8000.
    assert conflict(1)["share"] > 0.5 and conflict(2000)["minor"]


def test_lines_that_walk_one_array_alike_share_a_piece():
    path = built(Source("", """float x = 0;
  ROUNDS {
    x += in[ID * 512 + k];
    x *= in[ID * 512 + k + 100];
  }
  out[ID] = x;"""))
    [piece] = [each for each in advice(path) if each["code"] == "strided_global"]
    assert "in the same way at k.hip" in piece["evidence"][-1]


def test_the_rows_and_the_diagonal_of_one_array_share_a_piece():
    path = built(Source("", """float x = 0;
  ROUNDS {
    x += in[ID * n + k];
    x *= in[ID * n + ID + k];
  }
  out[ID] = x;"""))
    assert [each["code"] for each in advice(path)] == ["strided_global"]


def test_arrays_whose_stride_the_same_arguments_set_share_a_piece():
    path = built(Source("", """ROUNDS {
    float x = in[ID * n * n + k];
    out[ID * n * n + k] = x * alpha;
  }"""))
    [piece] = [each for each in advice(path) if each["code"] == "strided_global"]
    assert "with a stride that is set at run time" in piece["finding"]
    assert piece["evidence"][0].startswith("In bytes, the stride is 4 × argument ")
