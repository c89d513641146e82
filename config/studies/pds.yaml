title: Planted dense subgraph
caption: >-
  Figure 1 of "Spectral algorithms optimally recover (censored) planted dense subgraphs", with simulations
  beside it. Edges have probability a·log n/n inside the planted set and b·log n/n elsewhere.
model: pds
parameters:
  n: 1000
  rho: 1/4
  a: {from: 0, to: 40, steps: 33}
  b: {from: 0, to: 40, steps: 33}
estimators:
  - spectral-one
  - mle
trials: {half_width: 0.1, max: 200}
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
