"""Runs programs other than the gfxocc of the build."""

import os
import subprocess


def execute(*command, exit=0, env=None, **options):
    """Returns all that was printed, having checked the exit status. `env` adds variables."""
    done = subprocess.run(list(map(str, command)), stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                          text=True, env=os.environ | (env or {}), timeout=600, **options)
    assert done.returncode == exit, done.stdout
    return done.stdout
