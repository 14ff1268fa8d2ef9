rule check:
    """Refuse a study whose runs cannot work, before any of them starts."""
    input:
        corpora=JOBS.inputs("check"),
        stamp=JOBS.stamp("check"),
    output:
        CACHE / "studies/{study}/checked",
    log:
        CACHE / "logs/check/{study}.log",
    wildcard_constraints:
        study=JOBS.study_names,
    localrule: True
    params:
        job=JOBS.program,
    shell:
        "{params.job} check {input.stamp:q} 2>&1 | tee {log:q}"


# Each run is also stored by itself, outside Snakemake's view, so a job that is cut short loses none.
rule runs:
    """A batch of one learner's runs."""
    input:
        corpora=JOBS.inputs("runs"),
        # Not ancient(): Snakemake would then overlook every reason to run the jobs after a check.
        checked=CACHE / "studies/{study}/checked",
        stamp=JOBS.stamp("runs"),
    output:
        CACHE / "studies/{study}/{learner}-{batch}.json",
    log:
        CACHE / "logs/runs/{study}/{learner}-{batch}.log",
    wildcard_constraints:
        study=JOBS.study_names,
        learner="[^/]+",
        batch=r"\d+",
    # Once inside its cluster job, it runs in place. Slurm's executor would start another Snakemake.
    localrule: workflow.remote_exec
    threads: JOBS.settings.threads
    resources:
        **JOBS.resources_by_learner(),
    params:
        job=JOBS.program,
    shell:
        "{params.job} runs {input.stamp:q} {threads} 2>&1 | tee {log:q}"


# update() keeps Snakemake from deleting earlier results before the new ones are there.
rule collect:
    """A study's table of runs, and the record of how it was made."""
    input:
        batches=JOBS.inputs("collect"),
        stamp=JOBS.stamp("collect"),
    output:
        runs=update(RESULTS / "{study}/runs.csv"),
        provenance=update(RESULTS / "{study}/provenance.json"),
    log:
        CACHE / "logs/collect/{study}.log",
    wildcard_constraints:
        study=JOBS.study_names,
    localrule: True
    params:
        job=JOBS.program,
    shell:
        "{params.job} collect {input.stamp:q} 2>&1 | tee {log:q}"
