title: The effect of the two encodings
model: csbm
parameters:
  - {n: 10000, rho: 0.5, p1: 0.95, p2: 0.05, q: 0.5, signal: 1.5}
  - {n: 10000, rho: 0.3, p1: 0.9, p2: 0.6, q: 0.2, signal: 1.2}
estimators:
  - name: spectral-two
    y1: {from: 0.1, to: 10, steps: 25, scale: log}
    y2: {from: 0.1, to: 10, steps: 25, scale: log}
  - {name: spectral-two, label: automatic}
trials: 1100  # a fixed number, for half-width 0.03 at any rate
seed: 0
