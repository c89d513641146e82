title: Leiden and scikit-learn against ours
model: sbm
parameters: {n: 300, rho: 1/2, b: 2, signal: {from: 0.1, to: 1.3, steps: 5}}
estimators:
  - spectral-one
  - {use: libraries.py:leiden}
  - {use: libraries.py:scikit_learn, label: scikit-learn}
metrics: [ari]
trials: 20
figures:
  - {kind: curves, show: ari}
