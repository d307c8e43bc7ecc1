"""How many global accesses `gfxocc memory` judges in the inputs that are named, and why not more.

    python3 bench/addresses.py PATH... [OPTION...]
"""

import json
import subprocess
import sys
from collections import Counter

from measure import GFXOCC


def main(arguments: list[str]) -> None:
    done = subprocess.run([GFXOCC, "memory", "-f", "json", *arguments], stdout=subprocess.PIPE)
    memories = [each["memory"] for each in json.loads(done.stdout)["kernels"] if each["memory"]]
    found = Counter(each["reason"] if each["certainty"] == "unknown" else each["certainty"]
                    for memory in memories for each in memory["global"])
    loaded = found.pop("loaded", 0)
    print(f"{len(memories):,} kernels have {found.total():,} global accesses, "
          f"and {loaded:,} more whose addresses need loaded data:")
    for outcome, count in found.most_common():
        print(f"{count / found.total():7.1%} {outcome}")
    settled = sum(each["settled_by_formula"] for each in memories)
    accesses = sum(len(each["lds"]) + len(each["global"]) for each in memories)
    print(f"Formulas settle {settled:,} of all {accesses:,} accesses, to LDS and global memory.")


if __name__ == "__main__":
    main(sys.argv[1:])
