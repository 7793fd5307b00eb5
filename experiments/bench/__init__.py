"""The contenders of `benchmark.py`."""
