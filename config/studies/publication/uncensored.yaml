title: From censored to uncensored
caption: >-
  More pairs are revealed as t grows, while p = a/t and q = b/t keep the number of edges the same.
  spectral-reduced is Algorithm 4: it treats every censored pair as absent, which leaves the uncensored model.
model: cpds
parameters:
  n: 10000
  rho: 1/4
  t: [14, 17, 20, 25, 32, 40, 55, 75, 100, 150, 250, 500, 1000]
  p: 12/t
  q: 1/t
estimators:
  - spectral-one
  - spectral-reduced
  - genie
trials: 1100
seed: 0
figures:
  - kind: uncensored
