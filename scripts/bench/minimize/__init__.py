"""The benchmarks of `minimize` and of the pool. docs/minimize.md has their results."""
