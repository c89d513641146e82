title: From censored to uncensored
caption: >-
  More pairs are revealed as t grows, while p = a/t and q = b/t keep the number of edges the same.
  spectral-reduced is Algorithm 4: it treats every censored pair as absent, which leaves the uncensored model.
model: cpds
parameters:
  n: 1000
  rho: 1/4
  t: [12, 15, 20, 28, 40, 60, 90, 140]
  p: 10/t
  q: 1/t
estimators:
  - spectral-one
  - spectral-reduced
  - genie
trials: 300
seed: 0
figures:
  - kind: uncensored
