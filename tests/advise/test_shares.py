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
