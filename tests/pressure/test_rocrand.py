"""A shipped library: every kernel is analysed, within what it was allocated."""

from pressure.kit import kernels
from program import run


def test_no_peak_exceeds_its_allocation(librocrand):
    found = kernels(librocrand)
    assert len(found) == 560
    for kernel in found:
        pressure = kernel["pressure"]
        assert not pressure["approximate"]
        assert 0 < pressure["peak"]["total_vgprs"] <= kernel["total_vgprs"]
        assert pressure["peak"]["sgprs"] <= kernel["sgprs"]
        # The highest register that the code names is the one that the metadata counts.
        assert pressure["allocation"]["cause"] in ("pressure", "holes")
        assert pressure["at"]["frames"][0]["line"] > 0
        stores = sum(each["stores"] for each in pressure["spills"] if each["kind"] == "lane")
        assert (stores > 0) == (kernel["sgpr_spills"] > 0)


def test_the_output_is_the_same_on_any_number_of_threads(librocrand):
    one, five = (run("pressure", librocrand, "-j", jobs).stdout for jobs in (1, 5))
    assert one == five
