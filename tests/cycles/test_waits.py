"""Which loads each wait retires, and what each load needs."""

import pytest

from cycles.kit import ADD, WAIT, cycles_of, line_of, loop


def load(into, address="v1"):
    return f"global_load_dword {into}, {address}, s[4:5]"


def retired(code, **settings):
    """By each wait in the order of the code, its loads."""
    waits = sorted(cycles_of(code, **settings)["waits"], key=lambda wait: wait["address"])
    return [wait["loads"] for wait in waits]


def lines(waits):
    return [[each["line"] for each in loads] for loads in waits]


def test_a_wait_for_n_retires_all_but_the_newest_n():
    waits = retired([load("v2"), load("v3"), ADD, load("v4"), "s_waitcnt vmcnt(1)", WAIT])
    assert lines(waits) == [[line_of(load("v2")), line_of(load("v3"))], [line_of(load("v4"))]]
    assert [each["instructions_between"] for each in waits[0]] == [3, 2]


@pytest.mark.parametrize("pending", [0, 1, 3])
def test_a_prefetch_is_retired_in_a_later_trip(pending):
    [[only]] = retired(loop(f"s_waitcnt vmcnt({pending})", load("v2"), ADD))
    assert only["trips_ahead"] == pending + 1
    assert only["instructions_between"] == 3 + 5 * pending


def test_a_store_takes_a_place_in_the_queue_up_to_gfx9_only():
    code = [load("v2"), "global_store_dword v1, v3, s[4:5]", "s_waitcnt vmcnt(1)", WAIT]
    assert lines(retired(code))[0] == [line_of(load("v2"))]
    first = cycles_of(code, target="gfx1030")["waits"]
    assert [wait["line"] for wait in first if wait["loads"]] == [line_of(WAIT)]


def test_with_a_scalar_load_pending_only_a_wait_for_zero_proves_anything():
    code = ["ds_read_b32 v2, v1", "s_load_dword s8, s[0:1], 0", "ds_read_b32 v3, v1",
            "s_waitcnt lgkmcnt(1)", "s_waitcnt lgkmcnt(0)"]
    [loads] = retired(code)
    assert sorted(each["counter"] for each in loads) == ["lds", "lds", "smem"]


GUARD = ["s_and_saveexec_b64 s[8:9], vcc", "s_cbranch_execz skipped"]
UNGUARD = ["skipped:", "s_or_b64 exec, exec, s[8:9]"]
SCALAR_TEST = ["v_readfirstlane_b32 s8, v2", "s_cmp_eq_u32 s8, 0", "s_cbranch_scc1 skipped"]


@pytest.mark.parametrize("between, second, after, depends", [
    ([], load("v3"), [], False),
    ([], load("v3", "v2"), [], True),
    (["v_add_u32 v5, 4, v2"], load("v3", "v5"), [], True),
    (["v_mov_b32 v2, v1"], load("v3", "v2"), [], False),
    (["ds_write_b32 v1, v2", "ds_read_b32 v5, v1", "s_waitcnt lgkmcnt(0)"], load("v3", "v5"), [],
     True),
    (["v_cmp_lt_u32 vcc, 5, v2", *GUARD], load("v3"), UNGUARD, True),
    (["v_cmp_lt_u32 vcc, 5, v1", *GUARD], load("v3"), UNGUARD, False),
    (["v_cmp_lt_u32 vcc, 5, v2", *GUARD, ADD, *UNGUARD], load("v3"), [], False),
    (SCALAR_TEST, load("v3"), ["skipped:"], True),
    ([*SCALAR_TEST, ADD, "skipped:"], load("v3"), [], False)])
def test_a_load_needs_what_its_address_or_its_guard_comes_from(between, second, after, depends):
    waits = retired([load("v2"), WAIT, *between, second, WAIT, *after])
    assert (waits[-1][0]["needs_address"] is not None) == depends


def test_a_pointer_chase_needs_itself():
    [[only]] = retired(loop(load("v2", "v2"), WAIT))
    assert only["needs_address"] == only["address"]
