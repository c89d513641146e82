title: Small planted sets
caption: >-
  The edge probability p that a planted set of K vertices needs in G(400, 0.05), for exact recovery in half of the
  graphs. Between the MLE's boundary and the others, the set can be found but no fast method here finds it.
model: cpds
parameters:
  n: 400
  K: [7, 8, 10, 13, 20, 35, 60, 100]
  alpha: 1
  q: 0.05
  p: {find: 1/2, from: 0.1, to: 1, within: 0.025}
estimators: [spectral-one, sdp, bp, mle]
trials: 100
figures:
  - {kind: boundary, x: K, y: p}
