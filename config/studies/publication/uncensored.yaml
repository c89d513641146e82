title: From censored to uncensored
model: cpds
parameters:  # a = 12, b = 1
  - {n: 10000, rho: 1/4, t: 14, p: 12/14, q: 1/14}
  - {n: 10000, rho: 1/4, t: 17, p: 12/17, q: 1/17}
  - {n: 10000, rho: 1/4, t: 20, p: 12/20, q: 1/20}
  - {n: 10000, rho: 1/4, t: 25, p: 12/25, q: 1/25}
  - {n: 10000, rho: 1/4, t: 32, p: 12/32, q: 1/32}
  - {n: 10000, rho: 1/4, t: 40, p: 12/40, q: 1/40}
  - {n: 10000, rho: 1/4, t: 55, p: 12/55, q: 1/55}
  - {n: 10000, rho: 1/4, t: 75, p: 12/75, q: 1/75}
  - {n: 10000, rho: 1/4, t: 100, p: 12/100, q: 1/100}
  - {n: 10000, rho: 1/4, t: 150, p: 12/150, q: 1/150}
  - {n: 10000, rho: 1/4, t: 250, p: 12/250, q: 1/250}
  - {n: 10000, rho: 1/4, t: 500, p: 12/500, q: 1/500}
  - {n: 10000, rho: 1/4, t: 1000, p: 12/1000, q: 1/1000}
estimators:
  - spectral-one
  - spectral-reduced
  - genie
trials: 1100  # a fixed number, for half-width 0.03 at any rate
seed: 0
figures:
  - kind: uncensored
