model: csbm
parameters: {n: 200, rho: 0.3, p1: 0.9, p2: 0.6, q: 0.2, signal: 0.9}
estimators: [spectral-two, tuned-one, tuned-two, mle]
trials: 8
