# A small, coarse Figure 1: enough to see that everything works.
title: A first look at the planted dense subgraph
model: pds
parameters:
  n: 300
  rho: 1/4
  a: {from: 0, to: 40, steps: 9}
  b: {from: 0, to: 40, steps: 9}
estimators:
  - spectral-one
  - mle
trials: {half_width: 0.2, max: 30}
seed: 0
