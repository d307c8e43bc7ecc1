"""What llc itself says is live: the expected values of these tests."""

import re
from dataclasses import dataclass, field

UNITS = re.compile(r"([vas])gpr(\d+)")
SPECIAL = {"vcc": ["vcc_lo", "vcc_hi"], "vcc_lo": ["vcc_lo"], "vcc_hi": ["vcc_hi"]}


def registers_in(text):
    """`$vgpr0_vgpr1:0xC` is {"v1"}: a lane mask has two bits for each register."""
    registers = set()
    for name, mask in re.findall(r"\$(\w+)(?::(0x\w+))?", text):
        names = SPECIAL.get(name) or [kind + number for kind, number in UNITS.findall(name)]
        registers |= {each for n, each in enumerate(names)
                      if not mask or int(mask, 16) >> 2 * n & 3}
    return registers


@dataclass
class Block:
    live_in: set = field(default_factory=set)
    successors: list = field(default_factory=list)
    reads: set = field(default_factory=set)  # before it writes them
    writes: set = field(default_factory=set)
    undefined: set = field(default_factory=set)  # "written" by IMPLICIT_DEF, which leaves no code

    def add_instruction(self, line):
        results, _, sources = line.split(" :: ")[0].rpartition(" = ")
        written = registers_in(results)
        for operand in sources.split(","):
            if "implicit-def" in operand:
                written |= registers_in(operand)
            elif "undef " not in operand:
                self.reads |= registers_in(operand) - self.writes
        if "_lo16" not in results and "_hi16" not in results:
            self.writes |= written
        if "IMPLICIT_DEF" in sources:
            self.undefined |= written


def functions_of(mir):
    """{function: {number: Block}} of MIR after register allocation."""
    functions = {}
    for name, body in re.findall(r"^name: +(\w+).*?^body:(.*?)^\.\.\.", mir, re.S | re.M):
        blocks = functions[name] = {}
        for line in map(str.strip, body.splitlines()[1:]):
            if found := re.match(r"bb\.(\d+)", line):
                block = blocks[int(found[1])] = Block()
            elif line.startswith("successors:"):
                block.successors = [int(each) for each in re.findall(r"%bb\.(\d+)", line)]
            elif line.startswith("liveins:"):
                block.live_in = registers_in(line)
            elif line and not line.startswith("BUNDLE"):
                block.add_instruction(line)
    return functions


def drop_stale_live_ins(blocks):
    """llc removes branches late and leaves the lists as they were: keep what some path reads."""
    needed = {number: block.reads & block.live_in for number, block in blocks.items()}
    changed = True
    while changed:
        changed = False
        for number, block in reversed(blocks.items()):
            later = set().union(*(needed[each] for each in block.successors))
            if more := (later - block.writes) & block.live_in - needed[number]:
                needed[number] |= more
                changed = True
    for number, block in blocks.items():
        block.live_in = needed[number]


def label_blocks(assembly):
    """Gives block N of function F the symbol `block.F.N`, which changes no instruction."""
    lines, function = [], None
    for line in assembly.splitlines():
        if found := re.match(r"(\w+):.*; @", line):
            function = found[1]
        lines.append(line)
        if found := re.match(r"(?:; %bb\.|\.LBB\d+_)(\d+):", line):
            lines.append(f"block.{function}.{found[1]}:")
    return "\n".join(lines) + "\n"


def block_addresses(symbols):
    """From the output of `llvm-readelf -s`."""
    rows = re.findall(r": ([0-9a-f]{16}) .* block\.(\w+)\.(\d+)$", symbols, re.MULTILINE)
    return {(function, int(number)): int(address, 16) for address, function, number in rows}


def expand(live_before):
    """"v[0:1] s4" is {"v0", "v1", "s4"}."""
    registers = set()
    for word in live_before.split():
        run = re.fullmatch(r"(\w)\[(\d+):(\d+)\]", word)
        numbers = range(int(run[2]), int(run[3]) + 1) if run else []
        registers |= {f"{run[1]}{n}" for n in numbers} or {word}
    return registers


def scalars(registers):
    return {each for each in registers if each.startswith(("s", "vcc"))}


def printed_pressure(output):
    """{function: [(SGPRs, vector registers) at each instruction]} from `amdgpu-print-rp`."""
    functions, rows = {}, None
    for line in output.splitlines():
        if line.startswith("name:"):
            rows = functions.setdefault(line.split()[1], [])
        elif (found := re.match(r"\s+(\d+) +(\d+) +(\S.*)", line)) and "DBG_" not in found[3]:
            rows.append((int(found[1]), int(found[2])))
    return functions
