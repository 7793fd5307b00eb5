"""The Numba side of lanes and layouts. Imported only when something must be compiled."""
