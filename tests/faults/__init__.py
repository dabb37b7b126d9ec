"""Faults injected from outside the product. `python -m tests.faults` runs the sweep."""
