# The default figures at n = 10,000 and above, on finer grids, with narrower intervals.
# It is work for a cluster. From the root of the repository:
#   planted check config/studies/publication/*.yaml
#   snakemake --profile profiles/slurm --configfile config/publication.yaml
studies:
  - config/studies/publication/pds.yaml
  - config/studies/publication/cpds.yaml
  - config/studies/publication/pds-boundary.yaml
  - config/studies/publication/cpds-boundary.yaml
  - config/studies/publication/csbm.yaml
  - config/studies/publication/one-against-two.yaml
  - config/studies/publication/transition.yaml
  - config/studies/publication/pds-family.yaml
  - config/studies/publication/cpds-family.yaml
  - config/studies/publication/encodings.yaml
  - config/studies/publication/uncensored.yaml
  - config/studies/publication/classical.yaml
  - config/studies/publication/three-communities.yaml
results: results/publication
theory: true
