title: The classical check
model: sbm
parameters:  # a grid for each a, to keep a1 and a2 equal
  - {n: 10000, rho: 1/2, a1: 2, a2: 2, b: {from: 0.5, to: 10, steps: 39}}
  - {n: 10000, rho: 1/2, a1: 2.75, a2: 2.75, b: {from: 0.5, to: 10, steps: 39}}
  - {n: 10000, rho: 1/2, a1: 3.5, a2: 3.5, b: {from: 0.5, to: 10, steps: 39}}
  - {n: 10000, rho: 1/2, a1: 4.25, a2: 4.25, b: {from: 0.5, to: 10, steps: 39}}
  - {n: 10000, rho: 1/2, a1: 5, a2: 5, b: {from: 0.5, to: 10, steps: 39}}
  - {n: 10000, rho: 1/2, a1: 5.75, a2: 5.75, b: {from: 0.5, to: 10, steps: 39}}
  - {n: 10000, rho: 1/2, a1: 6.5, a2: 6.5, b: {from: 0.5, to: 10, steps: 39}}
  - {n: 10000, rho: 1/2, a1: 7.25, a2: 7.25, b: {from: 0.5, to: 10, steps: 39}}
  - {n: 10000, rho: 1/2, a1: 8, a2: 8, b: {from: 0.5, to: 10, steps: 39}}
  - {n: 10000, rho: 1/2, a1: 8.75, a2: 8.75, b: {from: 0.5, to: 10, steps: 39}}
  - {n: 10000, rho: 1/2, a1: 9.5, a2: 9.5, b: {from: 0.5, to: 10, steps: 39}}
  - {n: 10000, rho: 1/2, a1: 10.25, a2: 10.25, b: {from: 0.5, to: 10, steps: 39}}
  - {n: 10000, rho: 1/2, a1: 11, a2: 11, b: {from: 0.5, to: 10, steps: 39}}
  - {n: 10000, rho: 1/2, a1: 11.75, a2: 11.75, b: {from: 0.5, to: 10, steps: 39}}
  - {n: 10000, rho: 1/2, a1: 12.5, a2: 12.5, b: {from: 0.5, to: 10, steps: 39}}
  - {n: 10000, rho: 1/2, a1: 13.25, a2: 13.25, b: {from: 0.5, to: 10, steps: 39}}
  - {n: 10000, rho: 1/2, a1: 14, a2: 14, b: {from: 0.5, to: 10, steps: 39}}
  - {n: 10000, rho: 1/2, a1: 14.75, a2: 14.75, b: {from: 0.5, to: 10, steps: 39}}
  - {n: 10000, rho: 1/2, a1: 15.5, a2: 15.5, b: {from: 0.5, to: 10, steps: 39}}
  - {n: 10000, rho: 1/2, a1: 16.25, a2: 16.25, b: {from: 0.5, to: 10, steps: 39}}
  - {n: 10000, rho: 1/2, a1: 17, a2: 17, b: {from: 0.5, to: 10, steps: 39}}
  - {n: 10000, rho: 1/2, a1: 17.75, a2: 17.75, b: {from: 0.5, to: 10, steps: 39}}
  - {n: 10000, rho: 1/2, a1: 18.5, a2: 18.5, b: {from: 0.5, to: 10, steps: 39}}
  - {n: 10000, rho: 1/2, a1: 19.25, a2: 19.25, b: {from: 0.5, to: 10, steps: 39}}
  - {n: 10000, rho: 1/2, a1: 20, a2: 20, b: {from: 0.5, to: 10, steps: 39}}
  - {n: 10000, rho: 1/2, a1: 20.75, a2: 20.75, b: {from: 0.5, to: 10, steps: 39}}
  - {n: 10000, rho: 1/2, a1: 21.5, a2: 21.5, b: {from: 0.5, to: 10, steps: 39}}
  - {n: 10000, rho: 1/2, a1: 22.25, a2: 22.25, b: {from: 0.5, to: 10, steps: 39}}
  - {n: 10000, rho: 1/2, a1: 23, a2: 23, b: {from: 0.5, to: 10, steps: 39}}
  - {n: 10000, rho: 1/2, a1: 23.75, a2: 23.75, b: {from: 0.5, to: 10, steps: 39}}
  - {n: 10000, rho: 1/2, a1: 24.5, a2: 24.5, b: {from: 0.5, to: 10, steps: 39}}
estimators:
  - spectral-one
  - mle
trials: {half_width: 0.03, max: 1200}
seed: 0
