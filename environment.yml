# conda env create -f environment.yml && conda activate planted
name: planted
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.15
  - pip
  - pip:  # Snakemake is not on conda-forge; it comes with the package
      - -e .[cluster]
