"""Names for the array types that the package passes around."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Floats = NDArray[np.float64]
Counts = NDArray[np.int64]
Labels = NDArray[np.int8]
Layout = tuple[Array, Array, Array]  # a set of pairs, as kernels.spectra.layout describes
