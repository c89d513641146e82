"""All that knows of Snakemake."""
