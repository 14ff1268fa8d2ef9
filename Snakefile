# archive → abstracts → corpus → runs → runs.csv → figures, tables → report
#
#     snakemake --cores all --config study=paper
#
# The settings and their defaults are in config/config.yaml.

import shlex
import sys

from shufflelab.common.errors import InputError
from shufflelab.pipeline.settings import Settings
from shufflelab.pipeline.workplan import Workplan

try:
    PLAN = Workplan(Settings.from_config(config))
except InputError as error:
    sys.exit(f"shufflelab: error: {error}")
PLAN.write()

JOB = f"{shlex.quote(sys.executable)} -m shufflelab.cli.jobs"


workdir: PLAN.settings.cache


wildcard_constraints:
    id="[0-9a-f]+",
    number=r"\d+",


include: "workflow/rules/data.smk"
include: "workflow/rules/runs.smk"
include: "workflow/rules/reports.smk"


# It has no output, so it always runs: results/STUDY can never be stale.
rule publish:
    default_target: True
    input:
        [f"results/{study.result_id}/report.html" for study in PLAN.studies],
        [f"results/{study.result_id}/summary.csv" for study in PLAN.studies],
        [f"results/{study.result_id}/runs.csv" for study in PLAN.studies],
        [rows for study in PLAN.studies for rows in study.rows],
    localrule: True
    shell:
        "{JOB} publish {PLAN.orders_file}"
