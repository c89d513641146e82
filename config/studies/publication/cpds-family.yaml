title: Censored planted dense subgraphs of other sizes and censoring
caption: >-
  The spectral algorithm's boundary for several shares ρ of planted vertices and rates t of revealing. A larger
  set, or more revealed pairs, needs less difference between p and q. Each search starts on the diagonal at
  p = q = m, and moves a share d of the way to a corner.
model: cpds
variables:
  m: {from: 0.02, to: 0.98, steps: 25}
  d: {find: 1/2, from: 0, to: 1, within: 0.002}
parameters:
  - {n: 10000, rho: [1/10, 1/4, 1/2], t: [25, 50, 100], p: m + d*(1 - m), q: m - d*m}
  - {n: 10000, rho: [1/10, 1/4, 1/2], t: [25, 50, 100], p: m - d*m, q: m + d*(1 - m)}
estimators: [spectral-one]
trials: 20000
figures:
  - {kind: boundary, x: p, y: q, lines: rho, style: {overlays: [threshold]}}
