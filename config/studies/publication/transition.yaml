title: The transition at several n
model: pds
parameters:
  n: [10000, 30000, 100000]
  rho: 1/4
  b: 2
  signal: {from: 0.5, to: 1.1, steps: 25}
estimators:
  - spectral-one
  - mle
trials: {half_width: 0.03, max: 1200}
seed: 0
