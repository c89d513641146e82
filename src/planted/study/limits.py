"""The most that a study may ask for. Each is far above real use, and is there to catch a slip at once."""

MAX_CELLS = 200_000
MAX_ESTIMATORS = 2_000  # counting each value of a swept option
MAX_TRIALS = 10_000_000  # of one estimator in one cell
MAX_SEED = 2**63 - 1

MAX_FILE_BYTES = 2_000_000
MAX_FILE_VALUES = 2_000_000  # with its aliases written out
MAX_DEPTH = 20  # of brackets

# Parameters, variables, metrics and options become columns of the tables, beside these.
COLUMNS = frozenset(
    {"signal", "estimator", "trial", "outcome", "errors", "seconds"}
    | {"trials", "successes", "undecided", "success_rate", "ci_low", "ci_high", "mean_errors", "predicted"}
    | {"model", "seed", "mean_errors_low", "mean_errors_high", "rate", "status"}
)
