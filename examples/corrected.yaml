title: A degree-corrected model
model: {use: corrected.py:sample, k: 2}
parameters: {n: 300, inside: 24, between: 4, spread: [0, 0.4, 0.8, 1.2]}
estimators: [bethe-hessian, fit]
metrics: [overlap]
trials: 20
figures:
  - {kind: curves, show: overlap}
