"""Training: prototypes, descriptor values and spatial relations from labelled photos.

`classic.py` follows the paper's steps. `appearance.py` trains the default setting, from masks
(`regions.py`) or from keywords (`keywords.py`).
"""
