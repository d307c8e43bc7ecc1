"""Which source may be quoted, and how much of it goes into a page."""

import base64
import random
import re
import zlib
from pathlib import Path

import pytest

from pressure.kit import compile_hip
from program import run

LINES = "-gline-tables-only"
SOURCE = """__global__ void k(float* p) {
  p[ID] *= p[0];  // MINE
}
"""


def output_of(*arguments):
    """What a command writes, with the data of a page unpacked."""
    text = run(*arguments).stdout
    packed = re.search(r'id="data"[^>]*>([^<]*)', text)
    return zlib.decompress(base64.b64decode(packed[1])).decode() if packed else text


@pytest.mark.parametrize("flags", [[], ["-S"], ["-S", "-emit-llvm"],
                                   ["-S", "-mllvm", "-stop-after=machine-scheduler"]])
def test_a_file_is_quoted_only_as_the_build_saw_it(flags):
    path = compile_hip(SOURCE, "gfx942", LINES, *flags)
    Path("k.hip").write_bytes(b"\xef\xbb\xbf" + SOURCE.replace("\n", "\r\n").encode())
    assert "MINE" in output_of("pressure", path)

    Path("k.hip").write_text(SOURCE.replace("MINE", "NEWER"))
    for format in ["table", "markdown", "html"]:
        shown = output_of("pressure", path, "--instructions", "-f", format)
        assert "NEWER" not in shown and "changed since the build" in shown

    Path("old").mkdir()
    Path("old/k.hip").write_text(SOURCE)
    assert "MINE" in output_of("pressure", path, "--source-dir", ".", "--source-dir", "old")


@pytest.mark.parametrize("name, leads_to, is_quoted", [
    ("k.HIP", None, True), ("notes.env", None, False), ("passwords", None, False),
    ("link.hip", "notes.env", False), ("link.hip", "real.cu", True)])
def test_without_a_checksum_the_extension_decides(name, leads_to, is_quoted):
    path = compile_hip(f'#line 1 "{name}"\n{SOURCE}', "gfx942", LINES, "-gdwarf-4")
    Path(leads_to or name).write_text("LOCAL\n" * 9)
    if leads_to:
        Path(name).symlink_to(leads_to)
    for format in ["table", "html"]:
        assert ("LOCAL" in output_of("pressure", path, "-f", format)) == is_quoted


def test_with_its_checksum_a_file_may_have_any_name_and_is_not_overwritten():
    Path("generated.txt").write_text(SOURCE)
    path = compile_hip('#include "generated.txt"', "gfx942", LINES)
    assert "MINE" in output_of("pressure", path)
    for subject in [path, "."]:
        assert "overwrite" in run("pressure", subject, "-o", "generated.txt", exit=2).stderr
    assert Path("generated.txt").read_text() == SOURCE


@pytest.mark.parametrize("flags", [[LINES], ["-g"], [LINES, "-S"],
                                   [LINES, "-S", "-mllvm", "-stop-after=machine-scheduler"]])
def test_a_page_has_only_the_lines_of_the_functions_that_it_lists(flags):
    """Everything is indented, as in a namespace, so the text alone does not tell the functions."""
    dice = random.Random(1)
    lines = []

    def add_other_code():
        number = len(lines)
        lines.append(dice.choice([f"int host{number} = 1;", "",
                                  f"__global__ void other{number}(int* p) {{ *p = 1; }}"])
                     + "  // OTHER")

    for number in range(6):
        add_other_code()
        lines += [f"static __device__ float f{number}(float* p, float x) {{",
                  f"  if (x > {number}) x /= p[ID + {number}];", f"  // INSIDE {number}",
                  f"  return p[ID + {number + 9}] / x;", "}"]
    add_other_code()
    lines += ["__global__ void k(float* p) {", "  float x = p[0];  // MINE", "  // INSIDE k",
              *(f"  x += f{number}(p, x);" for number in dice.sample(range(6), 6)),
              "  *p = x;", "}"]
    add_other_code()
    path = compile_hip("".join(f"  {line}\n" for line in lines), "gfx942", *flags)
    data = output_of("pressure", path, "-k", "^k$", "-f", "html")
    assert "MINE" in data and "OTHER" not in data
    assert data.count("INSIDE") == (0 if "-mllvm" in flags else 7)


def test_a_lambda_does_not_bring_the_host_function_around_it():
    path = compile_hip("""template <class F> __attribute__((global)) void each(F f) { f(ID); }
void (*launch(float* p))() {
  const char* key = "OTHER";
  auto body = [=] __device__(int i) {
    p[i] *= p[0];  // MINE
  };
  return (void (*)())each<decltype(body)>;  // OTHER
}""", "gfx942", LINES)
    data = output_of("explain", path, "-f", "html")
    assert "MINE" in data and "OTHER" not in data


@pytest.mark.parametrize("command, by_default, formats", [
    ("scan", False, []), ("check --min-waves 1", False, ["sarif"]), ("explain", True, []),
    ("pressure --instructions", True, []), ("memory", True, []), ("cycles", True, []),
    ("diff k.o", True, ["sarif"]),
    ("advise", True, ["sarif", "diagnostics"])])
def test_each_command_says_what_went_in_and_can_leave_it_out(command, by_default, formats):
    words = [*command.split(), compile_hip(SOURCE, "gfx942", LINES)]
    for options, is_quoted in [([], by_default), (["--source-dir", "."], True),
                               (["--source-dir", ".", "--no-source"], False)]:
        page = [*words, *options, "-f", "html"]
        assert ("MINE" in output_of(*page)) == is_quoted
        assert ("source lines from k.hip;" in run(*page).stderr) == is_quoted
    for format in ["table", "markdown", "json", "csv", *formats]:
        assert "MINE" not in output_of(*words, "--no-source", "-f", format)
