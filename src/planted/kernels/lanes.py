"""The product with several vectors at once."""

from planted.kernels.products import LANES, lane_sums

__all__ = ["LANES", "lane_sums"]
