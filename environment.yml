# conda env create -f environment.yml && conda activate planted
name: planted
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11,<3.14
  - pip
  - pip:  # Snakemake is not on conda-forge; it comes with the package
      - -e .[cluster]
