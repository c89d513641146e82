# Snakemake applies this to every run, over any --profile: keep the cluster profiles free of these keys.

# The system's lock on the results folder takes the place of Snakemake's, which would outlive a killed run.
nolock: true
keep-going: true  # one study's failure stops no other
scheduler: greedy
quiet: [host]
# All but the source cache, which Snakemake would keep in the home folder. That is often read-only on a cluster.
shared-fs-usage: [persistence, input-output, software-deployment, software-deployment-cache, sources, storage-local-copies]
