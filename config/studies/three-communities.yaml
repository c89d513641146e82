title: Three communities
caption: >-
  A symmetric censored block model, whose expected matrix has a repeated eigenvalue for every encoding, and an
  asymmetric one. Recovery is up to relabelling.
model: csbm
parameters:
  - n: 1500
    rho: {shares: [1/3, 1/3, 1/3]}
    P: [[0.85, 0.15, 0.15], [0.15, 0.85, 0.15], [0.15, 0.15, 0.85]]
    signal: {from: 0.4, to: 1.75, steps: 10}
  - n: 1500
    rho: {shares: [0.4, 0.35, 0.25]}
    P: [[0.9, 0.2, 0.1], [0.2, 0.8, 0.3], [0.1, 0.3, 0.85]]
    signal: {from: 0.4, to: 1.75, steps: 10}
estimators:
  - genie
  - spectral-two
  - polished
trials: 150
seed: 0
