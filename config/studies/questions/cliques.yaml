title: Planted cliques
caption: The size of clique in G(n, 1/2) that each method recovers exactly in half of the graphs.
model: cpds
parameters:
  n: [100, 200, 400, 800, 1600, 3200]
  K: {find: 1/2, from: 4, to: 4*sqrt(n), within: 0.08*sqrt(n)}
  alpha: 1
  p: 1
  q: 1/2
estimators: [spectral-one, polished, bp]
trials: 400
figures:
  - {kind: boundary, x: n, y: K, lines: estimator}
