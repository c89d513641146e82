title: Censored planted dense subgraphs of other sizes and censoring
caption: >-
  The spectral algorithm's boundary for several shares ρ of planted vertices and rates t of revealing. A larger
  set, or more revealed pairs, needs less difference between p and q.
model: cpds
parameters:
  - n: 10000
    rho: [1/10, 1/4, 1/2]
    t: [25, 50, 100]
    q: {from: 0.01, to: 0.91, steps: 31}
    p: {find: 1/2, from: q, to: 1, within: 0.002}
  - n: 10000
    rho: [1/10, 1/4, 1/2]
    t: [25, 50, 100]
    p: {from: 0.01, to: 0.91, steps: 31}
    q: {find: 1/2, from: p, to: 1, within: 0.002}
estimators: [spectral-one]
trials: 20000
figures:
  - {kind: boundary, x: p, y: q, lines: rho}
