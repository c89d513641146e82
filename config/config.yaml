# The default run. `--config studies=a.yaml,b.yaml results=out` replaces these: see README.md in this folder.
studies:
  - config/studies/pds.yaml
  - config/studies/cpds.yaml
  - config/studies/pds-boundary.yaml
  - config/studies/cpds-boundary.yaml
  - config/studies/csbm.yaml
  - config/studies/one-against-two.yaml
  - config/studies/transition.yaml
  - config/studies/pds-family.yaml
  - config/studies/cpds-family.yaml
  - config/studies/encodings.yaml
  - config/studies/uncensored.yaml
  - config/studies/classical.yaml
  - config/studies/three-communities.yaml
results: results
theory: true  # also draw the figures that need no study
