title: The boundary of Figure 1, as n grows
caption: >-
  Where the spectral algorithm recovers the planted set in half of the graphs. As n grows, this boundary moves
  towards the threshold on both sides of the diagonal.
model: pds
parameters:
  - n: [500, 2000, 10000]
    rho: 1/4
    b: [0.25, 1, 2.5, 5, 8, 11, 14]
    a: {find: 1/2, from: b, to: 50, within: 0.35}
  - n: [500, 2000, 10000]
    rho: 1/4
    a: [0.25, 1, 2.5, 5, 8, 11, 14]
    b: {find: 1/2, from: a, to: 50, within: 0.35}
estimators: [spectral-one]
trials: 1500
figures:
  - {kind: boundary, x: a, y: b, lines: n}
