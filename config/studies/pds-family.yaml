title: Planted dense subgraphs of other sizes
caption: The spectral algorithm's boundary for several shares ρ of planted vertices. A larger set is easier to find.
model: pds
parameters:
  - n: 1000
    rho: [1/10, 1/2, 3/4]
    b: [0.25, 1, 2.5, 5, 9, 14, 20]
    a: {find: 1/2, from: b, to: 80, within: 0.4}
  - n: 1000
    rho: [1/10, 1/2, 3/4]
    a: [0.25, 1, 2.5, 5, 9, 14, 20]
    b: {find: 1/2, from: a, to: 80, within: 0.4}
estimators: [spectral-one]
trials: 1500
figures:
  - {kind: boundary, x: a, y: b, lines: rho, style: {overlays: [threshold]}}
