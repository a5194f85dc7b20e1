"""Speed, memory and accuracy. Run them from the repository root, as ./run benchmarks does."""
