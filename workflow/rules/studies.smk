# Tables and figures are built in a folder named by a hash of the study and the code, and then published.


rule study:
    input:
        lambda wildcards: [RUN.done(job) for job in RUN.jobs[wildcards.job]["after"]],
    output:
        folder=reported(directory(RUN.work / "built" / "{job}")),
    log:
        RUN.log("{job}"),
    wildcard_constraints:
        job=r"[A-Za-z0-9-]+\.[0-9a-f]+",
    params:
        python=PYTHON,
        script=SCRIPTS / "study.py",
        plan=RUN.folder,
    priority: lambda wildcards: RUN.priority(wildcards.job)
    resources:
        mem_mb=mem_mb,
        runtime=runtime,
    conda:
        ENVIRONMENT
    shell:
        JOB


rule publish:
    input:
        [RUN.built(name) for name in RUN.plan["built"]],
    output:
        RUN.stamp,
    log:
        RUN.log("publish"),
    localrule: True
    params:
        python=PYTHON,
        script=SCRIPTS / "publish.py",
        plan=RUN.folder,
    conda:
        ENVIRONMENT
    shell:
        "{params.python:q} {params.script:q} {params.plan:q} publish > {log:q} 2>&1"
