title: The boundary of Figure 1
caption: >-
  Where the spectral algorithm recovers the planted set in half of the graphs, as n grows. Each search holds the
  smaller of a and b at m, and raises the other by d.
model: pds
variables:
  m: [0.25, 1, 2.5, 5, 8, 11, 14]
  d: {find: 1/2, from: 0, to: 36, within: 0.3}
parameters:
  - {n: [500, 3000, 20000], rho: 1/4, a: m + d, b: m}
  - {n: [500, 3000, 20000], rho: 1/4, a: m, b: m + d}
estimators: [spectral-one]
trials: 1500
figures:
  - {kind: boundary, x: a, y: b, lines: n, title: The boundary of Figure 1, style: {overlays: [threshold]}}
  - {kind: boundary, x: m, y: signal, lines: n, name: convergence, title: The signal at that boundary as n grows}
