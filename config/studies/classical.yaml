title: The classical check
caption: >-
  The symmetric, uncensored block model, a1 = a2 = a, whose threshold is |√a − √b| = √2.
model: sbm
parameters:
  n: 300
  rho: 1/2
  a1: {from: 2, to: 30.5, steps: 20}
  a2: a1
  b: {from: 0.5, to: 10, steps: 20}
estimators:
  - spectral-one
  - mle
trials: {half_width: 0.1, max: 200}
seed: 0
