title: One matrix against two
caption: >-
  The same model at q = 0.3, where the forecast gap is widest. The estimators see the same graphs. The genie is an
  oracle, and shows what no method can beat by much.
model: csbm
parameters:
  n: 4000
  rho: 0.3
  p1: 0.99
  p2: 0.01
  q: 0.3
  signal: {from: 0.8, to: 2.2, steps: 8}
estimators: [tuned-one, tuned-two, genie]
trials: 1000
figures:
  - {kind: failures, title: "One matrix against two: how often they fail"}
  - {kind: difference, estimators: [tuned-two, tuned-one], title: What the second matrix gains}
