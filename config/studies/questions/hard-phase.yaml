title: The hard phase of planted cliques
caption: >-
  The size of clique in G(n, 1/2) that each method recovers exactly in half of the graphs. Above the first-moment
  line the planted clique is the largest one, so a search of all sets would find it. No fast method here does until
  much later. The MLE's band is wide where its verdicts are undecided.
model: cpds
parameters:
  n: [100, 200, 400, 800, 1600, 3200, 6400]
  K: {find: 1/2, from: 4, to: 2.5*sqrt(n), within: 0.04*sqrt(n) + 0.5}
  alpha: 1
  p: 1
  q: 1/2
estimators: [spectral-one, bp, mle]
trials: 300
figures:
  - {kind: boundary, x: n, y: K, lines: estimator}
