"""Real browsers and real Jupyter servers, for the tests and the benchmarks."""
