title: One matrix or two in the censored block model
caption: >-
  The setting of "The power of two matrices in spectral algorithms". As n grows, two matrices recover the
  communities above t_c and one matrix only above t_one; the two thresholds touch at p1 = p2 and at p1 = q.
  The spectral estimators use the asymptotic constants. The tuned ones choose theirs for this n, from the
  parameters alone, and are the fair comparison of one matrix with two.
model: csbm
parameters:
  n: 2000
  rho: 1/2
  p1: {from: 0.05, to: 0.95, steps: 19}
  p2: 0.1
  q: 1/2
  t: {from: 3, to: 27, steps: 17}
estimators:
  - spectral-one
  - spectral-two
  - tuned-one
  - tuned-two
  - mle
trials: {half_width: 0.1, max: 200}
seed: 0
