"""Run one shard of trials."""

from planted.experiment import jobs

if __name__ == "__main__":
    jobs.main(jobs.run_shard)
