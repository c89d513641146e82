"""Dividing a run into jobs, and running them.

needs      what each study still lacks, given the store
shards     that work, cut into jobs of equal cost
schedule   every job of a run. Up to here nothing is written
manifest   the folder in which the jobs find their orders, and leave their logs
stages/    what a job does: trials, tables, figures, theory, report
local      runs the jobs on this machine, and snakemake/ has Snakemake run them anywhere
"""
