title: Censored planted dense subgraph
caption: >-
  Figure 2 of "Spectral algorithms optimally recover (censored) planted dense subgraphs", with simulations
  beside it. Edges have probability p inside the planted set and q elsewhere, and each pair is revealed with
  probability t·log n/n.
model: cpds
parameters:
  n: 1000
  rho: 1/4
  t: 100
  p: {from: 0, to: 1, steps: 33}
  q: {from: 0, to: 1, steps: 33}
estimators:
  - spectral-one
  - spectral-two
  - mle
trials: {half_width: 0.1, max: 200}
seed: 0
style:
  overlays: [regions, threshold, prediction]
