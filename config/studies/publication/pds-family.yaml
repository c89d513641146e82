title: Planted dense subgraphs of other sizes
caption: The spectral algorithm's boundary for several shares ρ of planted vertices. A larger set is easier to find.
model: pds
parameters:
  - n: 10000
    rho: [1/10, 1/4, 1/2, 3/4]
    b: {from: 0.25, to: 28, steps: 38}
    a: {find: 1/2, from: b, to: 100, within: 0.1}
  - n: 10000
    rho: [1/10, 1/4, 1/2, 3/4]
    a: {from: 0.25, to: 28, steps: 38}
    b: {find: 1/2, from: a, to: 100, within: 0.1}
estimators: [spectral-one]
trials: 20000
figures:
  - {kind: boundary, x: a, y: b, lines: rho}
