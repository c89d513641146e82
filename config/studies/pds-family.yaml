title: Planted dense subgraphs of other sizes
caption: The planted dense subgraph's diagram for other shares ρ of planted vertices, on a coarse grid.
model: pds
parameters:
  n: 1000
  rho: [1/10, 1/2, 3/4]
  a: {from: 0, to: 40, steps: 11}
  b: {from: 0, to: 40, steps: 11}
estimators:
  - spectral-one
  - mle
trials: {half_width: 0.15, max: 60}
seed: 0
