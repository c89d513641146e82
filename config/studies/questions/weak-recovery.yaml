title: Weak recovery across the Kesten–Stigum line
caption: >-
  Two equal communities of mean degree 3, with edge probabilities (3 + gap)/n inside and (3 − gap)/n between. The
  Kesten–Stigum line is at gap = √3. An overlap of 0 is a guess, and 1 is exact recovery.
model: sbm
variables:
  gap: {from: 1, to: 2.8, steps: 19}
parameters:
  n: [2000, 20000]
  rho: 1/2
  a1: (3 + gap)/log(n)
  a2: a1
  b: (3 - gap)/log(n)
estimators: [spectral-one, bethe-hessian, bp]
metrics: [overlap]
trials: 20
figures:
  - {kind: curves, x: gap, show: overlap, lines: estimator}
