title: Small planted sets
caption: >-
  The edge probability p that a planted set of K vertices needs in G(300, 1/2), for exact recovery in half of the
  graphs. K runs from n/4 down to just below √n, which is 17.3.
model: cpds
parameters:
  n: 300
  K: [16, 20, 26, 36, 52, 75]
  alpha: 1
  q: 1/2
  p: {find: 1/2, from: 0.6, to: 1, within: 0.02}
estimators: [spectral-one, sdp, bp, mle]
trials: 140
figures:
  - {kind: boundary, x: K, y: p, style: {overlays: [threshold], width: 5.5}}
