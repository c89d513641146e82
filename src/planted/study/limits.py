"""The most that a study may ask for. Each is far above real use, and is there to catch a slip at once."""

MAX_CELLS = 250_000
MAX_ESTIMATORS = 10_000  # counting each value of a swept option
MAX_TRIALS = 10_000_000  # of one estimator in one cell
MAX_ROWS = 10_000_000_000  # cells × estimators × trials
MAX_N = 100_000_000
MAX_SEED = 2**63 - 1
