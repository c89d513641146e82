title: Planted dense subgraphs of other sizes
caption: The spectral algorithm's boundary for several shares ρ of planted vertices. A larger set is easier to find.
model: pds
parameters:
  - n: 10000
    rho: [1/10, 1/2, 3/4]
    b: {from: 0.25, to: 20, steps: 40}
    a: {find: 1/2, from: b, to: 80, within: 0.1}
  - n: 10000
    rho: [1/10, 1/2, 3/4]
    a: {from: 0.25, to: 20, steps: 40}
    b: {find: 1/2, from: a, to: 80, within: 0.1}
estimators: [spectral-one]
trials: 20000
figures:
  - {kind: boundary, x: a, y: b, lines: rho, style: {overlays: [threshold]}}
