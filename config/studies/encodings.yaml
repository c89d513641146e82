title: The effect of the two encodings
caption: >-
  Spectral-Two takes eigenvectors of present − y1·absent and present − y2·absent. As n grows, any two
  different values will do. At this n the choice decides between recovery and none, and no one pair suits
  both models. The star marks the pair that is chosen automatically, from the parameters alone.
model: csbm
parameters:
  - {n: 2000, rho: 0.5, p1: 0.95, p2: 0.05, q: 0.5, signal: 1.5}
  - {n: 2000, rho: 0.3, p1: 0.9, p2: 0.6, q: 0.2, signal: 1.2}
estimators:
  - name: spectral-two
    y1: {from: 0.1, to: 10, steps: 13, scale: log}
    y2: {from: 0.1, to: 10, steps: 13, scale: log}
  - {name: spectral-two, label: automatic}
trials: 50
seed: 0
