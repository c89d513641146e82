model: cpds
parameters: {n: 200, rho: 1/3, t: 20, q: 0.2, signal: 0.6}
solve: {for: p, side: above}
estimators: [spectral-one, {name: spectral-two, y1: [0.5, 2]}, spectral-reduced, mle]
trials: {half_width: 0.25, max: 20}
seed: 3
