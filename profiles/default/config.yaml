# Snakemake applies this to every run, over any --profile: keep the cluster profiles free of these keys.

# The system's lock on the results folder takes the place of Snakemake's, which would outlive a killed run.
nolock: true
rerun-incomplete: true
# Outputs are named by a hash of all that they depend on, so nothing that .snakemake/ remembers matters.
rerun-triggers: mtime
scheduler: greedy
# All but the source cache, which Snakemake would keep in the home folder. That is often read-only on a cluster.
shared-fs-usage: [persistence, input-output, software-deployment, software-deployment-cache, sources, storage-local-copies]
