"""Benchmarks. Each takes a folder of APKs, and prints a Markdown table for docs/benchmarks.md."""
