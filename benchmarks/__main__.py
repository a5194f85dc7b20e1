"""Runs the benchmarks that are named, or all of them."""

import sys
from contextlib import redirect_stdout
from importlib import import_module

NAMES = ("accuracy", "speed", "frames", "scaling", "calls")

for name in sys.argv[1:] or NAMES:
    if name not in NAMES:
        sys.exit(f"There is no benchmark {name!r}. Choose from: {', '.join(NAMES)}")
    with redirect_stdout(sys.stderr):  # Progress bars stay out of the tables.
        import_module(f"benchmarks.{name}").main()
