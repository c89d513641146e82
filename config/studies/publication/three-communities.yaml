title: Three communities
model: csbm
parameters:
  - n: 10000
    rho: {shares: [1/3, 1/3, 1/3]}
    P: [[0.85, 0.15, 0.15], [0.15, 0.85, 0.15], [0.15, 0.15, 0.85]]
    signal: {from: 0.5, to: 1.4, steps: 37}
  - n: 10000
    rho: {shares: [0.4, 0.35, 0.25]}
    P: [[0.9, 0.2, 0.1], [0.2, 0.8, 0.3], [0.1, 0.3, 0.85]]
    signal: {from: 0.5, to: 1.4, steps: 37}
estimators:
  - spectral-two
  - polished
  - genie
trials: {half_width: 0.03, max: 1200}
seed: 0
