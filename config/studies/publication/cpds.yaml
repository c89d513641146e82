title: Censored planted dense subgraph
model: cpds
parameters:
  n: 10000
  rho: 1/4
  t: 100
  p: {from: 0, to: 1, steps: 65}
  q: {from: 0, to: 1, steps: 65}
estimators:
  - spectral-one
  - spectral-two
  - mle
trials: {half_width: 0.03, max: 1200}
seed: 0
style:
  overlays: [regions, threshold, prediction]
