title: One matrix against two, on shared graphs
model: csbm
parameters:
  - {n: [10000, 30000, 100000], rho: 0.5, p1: 0.9, p2: 0.1, q: 0.5, signal: {from: 0.6, to: 2, steps: 29}}
  - {n: [10000, 30000, 100000], rho: 0.4, p1: 0.95, p2: 0.02, q: 0.4, signal: {from: 0.6, to: 2, steps: 29}}
estimators:
  - spectral-one
  - spectral-two
  - tuned-one
  - tuned-two
  - genie
trials: 1100  # a fixed number, for half-width 0.03 at any rate
seed: 0
figures:
  - {kind: curves, lines: estimator}
  - {kind: errors, lines: estimator}
  - {kind: difference, estimators: [tuned-two, tuned-one]}
  - {kind: difference, estimators: [spectral-two, tuned-one]}
