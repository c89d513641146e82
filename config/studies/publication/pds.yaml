title: Planted dense subgraph
model: pds
parameters:
  n: 10000
  rho: 1/4
  a: {from: 0, to: 40, steps: 65}
  b: {from: 0, to: 40, steps: 65}
estimators:
  - spectral-one
  - mle
trials: {half_width: 0.03, max: 1200}
seed: 0
style:
  overlays: [regions, threshold, prediction]
