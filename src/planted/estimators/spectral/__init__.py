"""The papers' spectral algorithms."""
