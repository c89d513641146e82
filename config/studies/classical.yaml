title: The classical check
caption: >-
  The symmetric, uncensored block model, a1 = a2 = a, whose threshold is |√a − √b| = √2.
model: sbm
parameters:  # a grid for each a, to keep a1 and a2 equal
  - {n: 300, rho: 1/2, a1: 2, a2: 2, b: {from: 0.5, to: 10, steps: 20}}
  - {n: 300, rho: 1/2, a1: 3.5, a2: 3.5, b: {from: 0.5, to: 10, steps: 20}}
  - {n: 300, rho: 1/2, a1: 5, a2: 5, b: {from: 0.5, to: 10, steps: 20}}
  - {n: 300, rho: 1/2, a1: 6.5, a2: 6.5, b: {from: 0.5, to: 10, steps: 20}}
  - {n: 300, rho: 1/2, a1: 8, a2: 8, b: {from: 0.5, to: 10, steps: 20}}
  - {n: 300, rho: 1/2, a1: 9.5, a2: 9.5, b: {from: 0.5, to: 10, steps: 20}}
  - {n: 300, rho: 1/2, a1: 11, a2: 11, b: {from: 0.5, to: 10, steps: 20}}
  - {n: 300, rho: 1/2, a1: 12.5, a2: 12.5, b: {from: 0.5, to: 10, steps: 20}}
  - {n: 300, rho: 1/2, a1: 14, a2: 14, b: {from: 0.5, to: 10, steps: 20}}
  - {n: 300, rho: 1/2, a1: 15.5, a2: 15.5, b: {from: 0.5, to: 10, steps: 20}}
  - {n: 300, rho: 1/2, a1: 17, a2: 17, b: {from: 0.5, to: 10, steps: 20}}
  - {n: 300, rho: 1/2, a1: 18.5, a2: 18.5, b: {from: 0.5, to: 10, steps: 20}}
  - {n: 300, rho: 1/2, a1: 20, a2: 20, b: {from: 0.5, to: 10, steps: 20}}
  - {n: 300, rho: 1/2, a1: 21.5, a2: 21.5, b: {from: 0.5, to: 10, steps: 20}}
  - {n: 300, rho: 1/2, a1: 23, a2: 23, b: {from: 0.5, to: 10, steps: 20}}
  - {n: 300, rho: 1/2, a1: 24.5, a2: 24.5, b: {from: 0.5, to: 10, steps: 20}}
  - {n: 300, rho: 1/2, a1: 26, a2: 26, b: {from: 0.5, to: 10, steps: 20}}
  - {n: 300, rho: 1/2, a1: 27.5, a2: 27.5, b: {from: 0.5, to: 10, steps: 20}}
  - {n: 300, rho: 1/2, a1: 29, a2: 29, b: {from: 0.5, to: 10, steps: 20}}
  - {n: 300, rho: 1/2, a1: 30.5, a2: 30.5, b: {from: 0.5, to: 10, steps: 20}}
estimators:
  - spectral-one
  - mle
trials: {half_width: 0.1, max: 200}
seed: 0
