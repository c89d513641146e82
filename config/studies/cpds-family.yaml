title: Censored planted dense subgraphs of other sizes and censoring
caption: The censored diagram for several shares ρ of planted vertices and rates t of revealing, on a coarse grid.
model: cpds
parameters:
  n: 1000
  rho: [1/10, 1/4, 1/2]
  t: [25, 50, 100]
  p: {from: 0, to: 1, steps: 11}
  q: {from: 0, to: 1, steps: 11}
estimators:
  - spectral-one
  - mle
trials: {half_width: 0.15, max: 60}
seed: 0
