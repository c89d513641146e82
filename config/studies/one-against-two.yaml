title: One matrix against two, on shared graphs
caption: >-
  Two censored block models in which one matrix is asymptotically worse than two. The spectral estimators use
  the asymptotic constants; the tuned ones choose theirs for each n, from the parameters alone.
model: csbm
parameters:
  - {n: [500, 2000, 8000], rho: 0.5, p1: 0.9, p2: 0.1, q: 0.5, signal: {from: 0.6, to: 2, steps: 8}}
  - {n: [500, 2000, 8000], rho: 0.4, p1: 0.95, p2: 0.02, q: 0.4, signal: {from: 0.6, to: 2, steps: 8}}
estimators:
  - spectral-one
  - spectral-two
  - tuned-one
  - tuned-two
  - genie
trials: 100
seed: 0
figures:
  - {kind: curves, lines: estimator}
  - {kind: errors, lines: estimator}
  - {kind: difference, estimators: [tuned-two, tuned-one]}
  - {kind: difference, estimators: [spectral-two, tuned-one]}
