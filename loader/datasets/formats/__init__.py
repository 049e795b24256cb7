"""The readers of datasets: one module a format. `layouts.py` picks among them."""
