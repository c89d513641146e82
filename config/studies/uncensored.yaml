title: From censored to uncensored
caption: >-
  More pairs are revealed as t grows, while p = a/t and q = b/t keep the number of edges the same.
  spectral-reduced is Algorithm 4: it treats every censored pair as absent, which leaves the uncensored model.
model: cpds
parameters:  # a = 10, b = 1
  - {n: 1000, rho: 1/4, t: 12, p: 10/12, q: 1/12}
  - {n: 1000, rho: 1/4, t: 15, p: 10/15, q: 1/15}
  - {n: 1000, rho: 1/4, t: 20, p: 10/20, q: 1/20}
  - {n: 1000, rho: 1/4, t: 28, p: 10/28, q: 1/28}
  - {n: 1000, rho: 1/4, t: 40, p: 10/40, q: 1/40}
  - {n: 1000, rho: 1/4, t: 60, p: 10/60, q: 1/60}
  - {n: 1000, rho: 1/4, t: 90, p: 10/90, q: 1/90}
  - {n: 1000, rho: 1/4, t: 140, p: 10/140, q: 1/140}
estimators:
  - spectral-one
  - spectral-reduced
  - genie
trials: 300
seed: 0
figures:
  - kind: uncensored
