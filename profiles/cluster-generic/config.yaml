# For any scheduler: copy this folder and change the three commands, written here for Slurm. See docs/cluster.md.
executor: cluster-generic
cluster-generic-submit-cmd: >-
  sbatch --parsable --job-name=planted --output=/dev/null
  --cpus-per-task={threads} --mem={resources.mem_mb} --time={resources.runtime}
cluster-generic-status-cmd: status.sh
cluster-generic-cancel-cmd: cancel.sh
jobs: 200
retries: 2
latency-wait: 60
