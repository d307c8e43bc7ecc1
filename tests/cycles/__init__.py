"""A package, so that bench/cycles.py does not take its name."""
