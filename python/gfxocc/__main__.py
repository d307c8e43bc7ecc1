"""The `gfxocc` command, which hands the process over to the shipped program."""

import os
import signal
import sys

from ._program import PROGRAM


def main() -> None:
    # Python ignores these signals, and the program would inherit that.
    for ignored in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored, signal.SIG_DFL)
    os.execv(PROGRAM, [PROGRAM, *sys.argv[1:]])


if __name__ == "__main__":
    main()
