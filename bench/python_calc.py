"""The processor time of `gfxocc.calc`. Run it with a Python that has the package installed."""

import time
import timeit

import gfxocc

CALLS = 10_000
STATEMENTS = [
    'calc("gfx942", vgprs=132)',
    'calc("gfx942", vgprs=92, agprs=32, sgprs=23, lds_bytes=8960, workgroup_size=256)',
    'calc("RX 9070 XT", vgprs=150, workgroup_size=128, wave_size=64)',
    'calc("gfx942", vgprs=132).occupancy.waves_per_simd',
]


def main() -> None:
    for statement in STATEMENTS:
        timer = timeit.Timer(statement, timer=time.process_time, globals=vars(gfxocc))
        seconds = min(timer.repeat(repeat=10, number=CALLS))
        print(f"{seconds / CALLS * 1e6:5.2f} µs  {statement}")


if __name__ == "__main__":
    main()
