title: Planted dense subgraphs of other sizes
model: pds
parameters:
  n: 10000
  rho: [1/10, 1/2, 3/4]
  a: {from: 0, to: 40, steps: 33}
  b: {from: 0, to: 40, steps: 33}
estimators:
  - spectral-one
  - mle
trials: {half_width: 0.03, max: 1200}
seed: 0
