# trials → study → report, and theory → report.
#
# Snakemake removes a job's outputs before it starts. Stored trials and published files must outlive a failed run,
# so the one output that a job declares says that it has finished. Only what is missing or out of date has a job.


# A shard of trials, into the store.
rule trials:
    input:
        earlier_jobs,
    output:
        RUN / "{job}.done",
    log:
        RUN / "{job}.log",
    wildcard_constraints:
        job=r"trials-\d+",
    params:
        python=sys.executable,
        run=lambda wildcards, output: Path(output[0]).parent,
    priority: priority
    threads: lambda wildcards: manifest().jobs[wildcards.job].threads
    resources:
        mem_mb=mem_mb,
        runtime=runtime,
    shell:
        "{params.python:q} -P -m planted.scheduling.snakemake.job {params.run:q} {wildcards.job:q} {threads} "
        "> {log:q} 2>&1"


# One study's tables, from the store, and then its figures.
use rule trials as study with:
    wildcard_constraints:
        job=r"study-.+",


# The figures that need no study.
use rule trials as theory with:
    wildcard_constraints:
        job="theory",


# report.html.
use rule trials as report with:
    wildcard_constraints:
        job="report",


localrules:
    report,
