# A study: models, the estimators to run on them, and how many trials. Its results take this file's name.
# `planted check` says what it will cost, and `planted run` runs it.
title: Planted dense subgraph

# pds   (n, rho, a, b)            a planted set, with edge probability a·log n/n inside and b·log n/n elsewhere
# cpds  (n, rho, t, p, q)         probabilities p and q, but each pair is revealed only with chance t·log n/n
# csbm  (n, rho, t, p1, p2, q)    two censored communities; or rho: {shares: [...]} and a matrix P
# sbm   (n, rho, a1, a2, b)       the same with nothing censored; or shares and a matrix Q
# submatrix (n, rho, mu)          Gaussian entries, with mean mu inside a planted set
# Your own: {use: mine.py:sample, k: 2}
model: pds

# Each is a number, a formula, a list or a range. One sweep gives curves, and two give a phase diagram.
# `signal` (the threshold is at 1) may stand in place of a or t.
# To find a boundary instead of sweeping: a: {find: 1/2, from: b, to: 60, within: 0.3}, with trials: 1000.
parameters:
  n: 500
  rho: 1/4
  a: {from: 0, to: 40, steps: 11}  # add `scale: log` for a geometric range
  b: {from: 0, to: 20, steps: 11}

# Others: degree, polished, bp, bethe-hessian, fit, sdp, genie; spectral-two, tuned-one, tuned-two.
# With options: {name: spectral-two, y1: 0.5, y2: 2, label: wide}. Your own: {use: mine.py:estimate}.
estimators:
  - spectral-one
  - mle

# Stop each cell once its 95% interval is this narrow. Or a fixed number: `trials: 100`.
trials: {half_width: 0.15, max: 60}
seed: 0
