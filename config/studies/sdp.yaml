# Not a default study: it needs the `sdp` extra, and an SDP takes thousands of times as long as an eigenvector.
title: The spectral algorithm against the semidefinite relaxation
caption: >-
  The relaxation is that of Hajek, Wu and Xu. sdp takes the K largest diagonal entries of its solution;
  sdp-exact succeeds only where the solution itself is the planted set.
model: pds
parameters:
  n: [50, 80, 130]
  rho: 1/2
  b: 1
  signal: {from: 0.3, to: 1.05, steps: 6}
estimators:
  - spectral-one
  - sdp
  - sdp-exact
  - mle
trials: 30
seed: 0
figures:
  - {kind: curves, lines: estimator}
  - {kind: time, x: n, estimators: [spectral-one, sdp, mle]}
