"""Run one shard of trials."""

from planted.experiment import jobs
from planted.experiment.shard import run_shard

if __name__ == "__main__":
    jobs.main(run_shard)
