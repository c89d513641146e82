title: Censored planted dense subgraphs of other sizes and censoring
caption: >-
  The spectral algorithm's boundary for several shares ρ of planted vertices and rates t of revealing. A larger
  set, or more revealed pairs, needs less difference between p and q.
model: cpds
parameters:
  - n: 1000
    rho: [1/10, 1/4, 1/2]
    t: [25, 50, 100]
    q: [0.01, 0.07, 0.2, 0.35, 0.5, 0.65, 0.8, 0.9]
    p: {find: 1/2, from: q, to: 1, within: 0.008}
  - n: 1000
    rho: [1/10, 1/4, 1/2]
    t: [25, 50, 100]
    p: [0.01, 0.07, 0.2, 0.35, 0.5, 0.65, 0.8, 0.9]
    q: {find: 1/2, from: p, to: 1, within: 0.008}
estimators: [spectral-one]
trials: 1500
figures:
  - {kind: boundary, x: p, y: q, lines: rho}
