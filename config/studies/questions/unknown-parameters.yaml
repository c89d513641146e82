title: What it costs not to know the parameters
caption: fit is told only that there are two communities. polished and bp are told every parameter.
model: csbm
parameters:
  n: [250, 500, 1000, 2000]
  rho: 0.4
  p1: 0.9
  p2: 0.7
  q: 0.2
  signal: {find: 1/2, from: 0.3, to: 1.5, within: 0.03}
estimators: [fit, bp, polished]
trials: 600
figures:
  - {kind: boundary, x: n, y: signal, lines: estimator}
