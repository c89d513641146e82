title: The boundary of Figure 1, as n grows
caption: >-
  Where the spectral algorithm recovers the planted set in half of the graphs. As n grows, this boundary moves
  towards the threshold on both sides of the diagonal.
model: pds
parameters:
  - n: [1000, 10000, 100000]
    rho: 1/4
    b: {from: 0.25, to: 14, steps: 23}
    a: {find: 1/2, from: b, to: 50, within: 0.1}
  - n: [1000, 10000, 100000]
    rho: 1/4
    a: {from: 0.25, to: 14, steps: 23}
    b: {find: 1/2, from: a, to: 50, within: 0.1}
estimators: [spectral-one]
trials: 20000
figures:
  - {kind: boundary, x: a, y: b, lines: n}
