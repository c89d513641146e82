title: Planted dense subgraph
model: pds
parameters:
  n: 10000
  rho: 1/4
  a: {from: 0, to: 40, steps: 65}
  b: {from: 0, to: 40, steps: 65}
estimators:
  - spectral-one
  - mle
trials: {half_width: 0.03, max: 1200}
seed: 0
figures:
  - {kind: diagram, title: Planted dense subgraph, style: {overlays: [regions, threshold, prediction]}}
  - kind: diagram
    name: noise
    title: Where noise in the eigenvectors costs success
    caption: >-
      At finite n an eigenvector is noisy, so the spectral algorithm needs more signal than the genie does. The
      marked cells are those where a forecast from the parameters alone expects it to fall well behind.
    estimators: [spectral-one]
    style: {overlays: [threshold, prediction, noise]}
