# What the Snakemake workflow catalogue shows of this workflow.
usage:
  mandatory-flags:
    desc: >-
      None. Make the environment from environment.yml first, since the Snakefile imports the package.
      `--config studies=a.yaml,b.yaml results=out` runs studies of your own.
    flags: ""
  software-stack-deployment:
    conda: true
    singularity: false
    singularity+conda: false
  report: true
