title: Censored planted dense subgraphs of other sizes and censoring
model: cpds
parameters:
  n: 10000
  rho: [1/10, 1/4, 1/2]
  t: [25, 50, 100]
  p: {from: 0, to: 1, steps: 33}
  q: {from: 0, to: 1, steps: 33}
estimators:
  - spectral-one
  - mle
trials: {half_width: 0.03, max: 1200}
seed: 0
