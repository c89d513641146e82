title: The boundary of Figure 2, as n grows
caption: The same for the censored model. Each pair is revealed with probability 100·log n/n.
model: cpds
parameters:
  - n: [1000, 10000, 100000]
    rho: 1/4
    t: 100
    q: {from: 0.01, to: 0.91, steps: 31}
    p: {find: 1/2, from: q, to: 1, within: 0.001}
  - n: [1000, 10000, 100000]
    rho: 1/4
    t: 100
    p: {from: 0.01, to: 0.91, steps: 31}
    q: {find: 1/2, from: p, to: 1, within: 0.001}
estimators: [spectral-one]
trials: 20000
figures:
  - {kind: boundary, x: p, y: q, lines: n}
