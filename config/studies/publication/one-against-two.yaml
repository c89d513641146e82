title: One matrix against two
caption: >-
  The same model at q = 0.3, where the forecast gap is widest. The estimators see the same graphs. The genie is an
  oracle, and shows what no method can beat by much.
model: csbm
parameters:
  n: [10000, 100000]
  rho: 0.3
  p1: 0.99
  p2: 0.01
  q: 0.3
  signal: {from: 0.8, to: 2.4, steps: 17}
estimators: [tuned-one, tuned-two, genie]
trials: 20000
figures:
  - {kind: failures, lines: estimator, title: "One matrix against two: how often they fail"}
  - {kind: difference, estimators: [tuned-two, tuned-one], title: What the second matrix gains}
