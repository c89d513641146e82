"""Study files, cells, seeds and the plan of shards. Nothing here imports Numba or Matplotlib."""
