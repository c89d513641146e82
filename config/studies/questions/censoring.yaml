title: Censoring that is not at random
caption: >-
  An edge is revealed `bias` times as often as a non-edge, and p is set by the signal. spectral-one knows the two
  rates. The unaware estimator believes that pairs are censored at random.
model: cpds
variables:
  bias: {from: 1/8, to: 8, steps: 9, scale: log}
parameters:
  n: 4000
  rho: 1/4
  t_present: 30*sqrt(bias)
  t_absent: 30/sqrt(bias)
  q: 0.28
  signal: {find: 1/2, from: 0.4, to: 2.5, within: 0.02}
solve: {for: p, side: above}
estimators:
  - spectral-one
  - {name: spectral-one, label: unaware, censoring: ignored}
  - genie
trials: 2500
figures:
  - {kind: boundary, x: bias, y: signal}
