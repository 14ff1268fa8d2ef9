# download → abstracts → corpus → runs → runs.csv → figures, tables → report
#
#     snakemake --cores all results/paper/figures/main.pdf    one file
#     snakemake --cores all --config study=paper              a whole study
#
# docs/workflow.md shows how to add rules, and config/config.yaml has the settings.

from shufflelab.cli.snakefile import Jobs

JOBS = Jobs(workflow, config)
CACHE, RESULTS = JOBS.settings.cache, JOBS.settings.output


rule all:
    """The reports of the studies that the setting `study` names."""
    default_target: True
    input:
        JOBS.default_targets(),
    localrule: True


include: "workflow/rules/data.smk"
include: "workflow/rules/runs.smk"
include: "workflow/rules/reports.smk"


onsuccess:
    JOBS.report_failed_runs()
