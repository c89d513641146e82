"""The constants of the spectral algorithms, and the noise of their eigenvectors."""
