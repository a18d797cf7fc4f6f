"""Measurements. Each module runs as `python -m benchmarks.NAME`; docs/performance.md has the figures."""
