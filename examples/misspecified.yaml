title: The spectral algorithm with a wrong p
model: cpds
parameters: {n: 500, rho: 1/4, p: 0.5, q: 0.1, signal: [0.8, 1.2]}
estimators:
  - {use: misspecified.py:believing, factor: {from: 0.4, to: 1.9, steps: 6}}
trials: 50
figures:
  - {kind: curves, x: factor}
