"""The benchmarks of `minimize`. docs/minimize.md has their results."""
