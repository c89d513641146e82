title: The transition at several n
caption: A cut through the planted dense subgraph's diagram at b = 2, with a > b solved for the signal.
model: pds
parameters:
  n: [300, 1000, 3000, 10000]
  rho: 1/4
  b: 2
  signal: {from: 0.3, to: 1.1, steps: 17}
estimators:
  - spectral-one
  - mle
trials: {half_width: 0.07, max: 250}
seed: 0
