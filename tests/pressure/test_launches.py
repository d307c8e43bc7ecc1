"""A launch gives the same findings whether a trace or the options tell of it."""

import struct
from pathlib import Path

import pytest

from pressure.kit import kernels
from program import report, without
from toolchain import EXAMPLES, hip, tool

LAUNCHES = [(256, 0), (64, 0), (128, 16384), (256, 32768), (1024, 0), (512, 0)]


def write_trace(name):
    Path("trace.csv").write_text("KernelName,wgr,lds,DurationNs\n" + "".join(
        f'"{name}",{size},{lds},{100 - rank}\n' for rank, (size, lds) in enumerate(LAUNCHES)))
    return "trace.csv"


@pytest.mark.parametrize("form", ["addresses", "lines", "mir"])
def test_a_traced_launch_equals_the_same_from_options(form):
    source = EXAMPLES / "signal.hip"
    if form == "mir":
        hip(source, "k.ll", "-S", "-emit-llvm")
        tool("llc", "k.ll", "-stop-after=machine-scheduler", "-o", code := "k.mir")
    else:
        code = hip(source, "k.o", *(["-gline-tables-only"] if form == "lines" else []))
    common = [code, "-k", "smooth", "--instructions"]
    rows = kernels(*common, "--trace", write_trace("smooth"))
    for row, (size, lds) in zip(rows, LAUNCHES, strict=True):
        [given] = kernels(*common, "--wg", size, "--dynamic-lds", lds)
        assert without(row, "launch", "workgroup_size_from") == \
            without(given, "launch", "workgroup_size_from")
    assert len({str(row["pressure"]) for row in rows}) > 1


def test_damaged_code_is_an_error_with_a_trace_too():
    code = hip(EXAMPLES / "signal.hip", "k.o", "--no-gpu-bundle-output")
    data = bytearray(code.read_bytes())
    table, count = struct.unpack_from("<Q", data, 40)[0], struct.unpack_from("<H", data, 60)[0]
    symbols = 2  # SHT_SYMTAB, which only the analyses need in a linked file.
    [header] = [at for at in range(table, table + 64 * count, 64) if data[at + 4] == symbols]
    struct.pack_into("<Q", data, header + 40, 9999)  # Its string table.
    code.write_bytes(data)
    command = ["pressure", code, "--dynamic-lds", 0]
    plain = report(*command, exit=3)
    traced = report(*command, "--trace", write_trace("smooth"), exit=3)
    assert (traced["kernels"], traced["errors"]) == ([], plain["errors"])
