#!/bin/sh
# Print `running`, `success` or `failed` for the job $1, which sbatch names ID or ID;CLUSTER.
command -v squeue >/dev/null || { echo "status.sh: there is no squeue on the PATH" >&2; exit 1; }
case $1 in *\;*) cluster=${1#*;} ;; *) cluster= ;; esac
answer=$(squeue --noheader --states=all --format='state=%T.' --jobs="${1%%;*}" ${cluster:+--clusters="$cluster"} 2>&1)
status=$?
case $answer in
    *state=COMPLETED.*) echo success ;;
    *state=FAILED.* | *state=CANCELLED.* | *state=TIMEOUT.* | *state=OUT_OF_MEMORY.* | *state=DEADLINE.*) echo failed ;;
    *state=NODE_FAIL.* | *state=BOOT_FAIL.* | *state=PREEMPTED.* | *state=REVOKED.*) echo failed ;;
    *state=*) echo running ;;
    # Slurm has forgotten the job, so it has ended. If it failed, Snakemake will miss its output and retry it.
    *"Invalid job id"*) echo success ;;
    *) if [ $status = 0 ]; then echo success; else echo running; fi ;; # no answer: ask again later
esac
