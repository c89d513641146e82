title: Submatrix localisation
caption: >-
  Every entry is standard normal, with mean μ inside the planted set. The signal is Kμ²/(8 log n), and the
  threshold is at 1.
model: submatrix
parameters:
  n: [200, 400, 800, 1600]
  rho: 1/4
  signal: {find: 1/2, from: 0.3, to: 1.5, within: 0.015}
estimators: [spectral-one, bp, genie]
trials: 1500
figures:
  - {kind: boundary, x: n, y: signal, lines: estimator}
