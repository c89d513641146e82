title: The power method against the spectral algorithm
model: pds
parameters:
  n: 500
  rho: 1/4
  b: 4
  signal: {from: 0.4, to: 1.2, steps: 5}
estimators:
  - spectral-one
  - mle
  - {use: power.py:estimate, label: power, rounds: 5}
trials: 50
