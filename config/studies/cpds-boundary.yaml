title: The boundary of Figure 2, as n grows
caption: The same for the censored model. Each pair is revealed with probability 100·log n/n.
model: cpds
parameters:
  - n: [700, 2000, 6000]
    rho: 1/4
    t: 100
    q: [0.01, 0.07, 0.2, 0.35, 0.5, 0.65, 0.8, 0.9]
    p: {find: 1/2, from: q, to: 1, within: 0.004}
  - n: [700, 2000, 6000]
    rho: 1/4
    t: 100
    p: [0.01, 0.07, 0.2, 0.35, 0.5, 0.65, 0.8, 0.9]
    q: {find: 1/2, from: p, to: 1, within: 0.004}
estimators: [spectral-one]
trials: 1500
figures:
  - {kind: boundary, x: p, y: q, lines: n}
