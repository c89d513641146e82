"""Phase diagrams of exact recovery, from simulation. config/README.md describes the settings and the studies."""


include: "workflow/rules/common.smk"


report: "workflow/report/workflow.rst"


rule all:
    input:
        RUN.stamp,


include: "workflow/rules/trials.smk"
include: "workflow/rules/studies.smk"
include: "workflow/rules/theory.smk"
