# The figures that need no success rates: the dissonance ranges, the price of one matrix, the entrywise errors.


rule theory:
    input:
        RUN.kernels,
    output:
        folder=reported(directory(RUN.work / "built" / "{job}")),
    log:
        RUN.log("{job}"),
    wildcard_constraints:
        job=r"theory_[0-9a-f]+",
    params:
        python=PYTHON,
        script=SCRIPTS / "theory.py",
        plan=RUN.folder,
    resources:
        mem_mb=lambda wildcards, attempt: 1500 * attempt,
        runtime=lambda wildcards, attempt: 15 * attempt,
    conda:
        ENVIRONMENT
    shell:
        JOB
