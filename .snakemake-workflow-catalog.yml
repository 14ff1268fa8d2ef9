# For the Snakemake workflow catalog. The rules run where shufflelab is installed.
usage:
  mandatory-flags:
    desc: "Install shufflelab first, with `pip install .` in a clone, or from environment.yml."
    flags: "--config study=paper"
  software-stack-deployment:
    conda: false
    singularity: false
    singularity+conda: false
  report: true
