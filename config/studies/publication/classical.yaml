title: The classical check
caption: >-
  The symmetric, uncensored block model, a1 = a2 = a, whose threshold is |√a − √b| = √2.
model: sbm
parameters:
  n: 10000
  rho: 1/2
  a1: {from: 2, to: 24.5, steps: 31}
  a2: a1
  b: {from: 0.5, to: 10, steps: 39}
estimators:
  - spectral-one
  - mle
trials: {half_width: 0.03, max: 1200}
seed: 0
