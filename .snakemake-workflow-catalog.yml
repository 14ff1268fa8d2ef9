# For the Snakemake workflow catalog, which shows a command for each way to deploy that is true.
# Conda deploys the whole workflow from environment.yml, so no rule names an environment of its own.
usage:
  mandatory-flags:
    desc: >-
      Install shufflelab first: in a clone, run `conda env create --file environment.yml` and activate
      that environment. The setting `study` names the study to run.
    flags: "--config study=paper"
  software-stack-deployment:
    conda: true
    apptainer: false
    apptainer+conda: false
  report: true
