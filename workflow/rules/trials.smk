# Trials go to the store, which outlives every run. A job's only declared output says that it has finished.


rule trials:
    input:
        RUN.kernels,
    output:
        touch(RUN.done("{job}")),
    log:
        RUN.log("{job}"),
    wildcard_constraints:
        job=r"trials-\d+",
    params:
        python=PYTHON,
        script=SCRIPTS / "trials.py",
        plan=RUN.folder,
    priority: lambda wildcards: RUN.priority(wildcards.job)
    threads: lambda wildcards: RUN.threads(wildcards.job)
    resources:
        mem_mb=mem_mb,
        runtime=runtime,
    conda:
        ENVIRONMENT
    shell:
        JOB


# The first few trials run alone, so that the kernels are compiled once.
use rule trials as kernels with:
    input:
        [],
    wildcard_constraints:
        job=PILOT,
