title: One matrix against two, at the boundary
caption: >-
  The setting of "The power of two matrices in spectral algorithms". As n grows, two matrices recover the
  communities above signal 1, and one matrix needs more. The tuned estimators choose their constants for this n
  from the parameters alone. This cut was chosen because the forecast puts a wide gap between them here. On most
  other cuts the gap is smaller.
model: csbm
parameters:
  n: [10000, 100000]
  rho: 0.3
  p1: 0.99
  p2: 0.01
  q: {from: 0.1, to: 0.6, steps: 26}
  signal: {find: 1/2, from: 0.6, to: 2.2, within: 0.008}
estimators: [tuned-one, tuned-two]
trials: 20000
figures:
  - {kind: boundary, x: q, y: signal, lines: estimator}
