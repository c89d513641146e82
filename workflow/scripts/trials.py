"""Run one shard of trials."""

from planted.scheduling.snakemake import jobs
from planted.scheduling.trials_job import run_shard

if __name__ == "__main__":
    jobs.main(run_shard)
