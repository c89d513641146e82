# Not a default study: `make gallery` runs it.
title: Finite-size scaling of the transition
caption: The planted dense subgraph at b = 2, with a > b solved for the signal.
model: pds
parameters:
  n: [500, 1000, 3000, 10000, 30000]
  rho: 1/4
  b: 2
  signal: {from: 0.45, to: 1, steps: 12}
estimators:
  - spectral-one
  - genie
trials: 100
seed: 0
figures:
  - kind: scaling
  - kind: curves
