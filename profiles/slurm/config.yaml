# Copy this folder to add your site's partition and account: see docs/cluster.md.
executor: slurm
jobs: 200
retries: 2
latency-wait: 60
