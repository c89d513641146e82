model: pds
parameters:
  - {n: 200, rho: 1/3, b: 2, signal: [0.5, 0.8]}
  - {n: 1000, rho: 1/4, a: 0, b: 5}
estimators: [spectral-one, degree, polished, genie, mle]
trials: 8
