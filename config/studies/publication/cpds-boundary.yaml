title: The boundary of Figure 2
caption: >-
  Where the spectral algorithm recovers the planted set in half of the graphs, as n grows. Each search starts on
  the diagonal at p = q = m, and moves a share d of the way to a corner.
model: cpds
variables:
  m: {from: 0.02, to: 0.98, steps: 25}
  d: {find: 1/2, from: 0, to: 0.6, within: 0.001}
parameters:
  - {n: [1000, 10000, 100000], rho: 1/4, t: 100, p: m + d*(1 - m), q: m - d*m}
  - {n: [1000, 10000, 100000], rho: 1/4, t: 100, p: m - d*m, q: m + d*(1 - m)}
estimators: [spectral-one]
trials: 20000
figures:
  - {kind: boundary, x: p, y: q, lines: n, title: The boundary of Figure 2, style: {overlays: [threshold]}}
  - {kind: boundary, x: m, y: signal, lines: n, name: convergence, title: The signal at that boundary as n grows}
