model: sbm
parameters: {n: 240, rho: {shares: [1/3, 1/3, 1/3]}, Q: [[7, 1, 1], [1, 7, 1], [1, 1, 7]]}
estimators: [polished, genie]
trials: 8
