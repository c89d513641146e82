title: One matrix or two in the censored block model
model: csbm
parameters:
  n: 10000
  rho: 1/2
  p1: {from: 0.05, to: 0.95, steps: 37}
  p2: 0.1
  q: 1/2
  t: {from: 3, to: 27, steps: 49}
estimators:
  - spectral-one
  - spectral-two
  - tuned-one
  - tuned-two
  - mle
trials: {half_width: 0.03, max: 1200}
seed: 0
