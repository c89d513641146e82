"""Phase diagrams of exact recovery, from simulation. config/README.md describes the settings and the studies."""


include: "workflow/rules/common.smk"


report: "workflow/report/workflow.rst"


rule all:
    input:
        last_jobs,
        published_figures,


include: "workflow/rules/jobs.smk"
