rule check:
    """Refuse a study whose runs cannot work, before any of them starts."""
    input:
        corpora=corpora_of_study,
        stamp=JOBS.stamp(PLAN.check),
    output:
        CACHE / "studies/{study}/checked",
    log:
        CACHE / "logs/check/{study}.log",
    wildcard_constraints:
        study=JOBS.study_names,
    priority: 1
    localrule: True
    params:
        python=this_python,
    shell:
        "{params.python} -m shufflelab.jobs check --stamp {input.stamp:q}"
        " --corpora {input.corpora:q} --output {output:q} 2>&1 | tee {log:q}"


# Each run is also stored by itself, outside Snakemake's view, so a job that is cut short loses none.
rule runs:
    """A batch of one learner's runs."""
    input:
        corpora=corpora_of_batch,
        # Not ancient(): Snakemake would then overlook every reason to run the jobs after a check.
        checked=CACHE / "studies/{study}/checked",
        stamp=JOBS.stamp(PLAN.runs),
    output:
        CACHE / "studies/{study}/{learner}-{batch}.json",
    log:
        CACHE / "logs/runs/{study}/{learner}-{batch}.log",
    wildcard_constraints:
        study=JOBS.study_names,
        learner="[^/]+",
        batch=r"\d+",
    # Once inside its cluster job, it runs in place. Slurm's executor would start another Snakemake.
    localrule: JOBS.snakemake.is_cluster_job
    threads: JOBS.settings.threads
    resources:
        **JOBS.resources_by_learner(),
    params:
        python=this_python,
    shell:
        "{params.python} -m shufflelab.jobs runs --stamp {input.stamp:q}"
        " --corpora {input.corpora:q} --threads {threads}"
        " --output {output:q} 2>&1 | tee {log:q}"


# update() keeps Snakemake from deleting earlier results before the new ones are there.
rule collect:
    """A study's table of runs, and the record of how it was made."""
    input:
        batches=batches_of_study,
        corpora=corpora_of_study,
        stamp=JOBS.stamp(PLAN.collect),
    output:
        runs=update(RESULTS / "{study}/runs.csv"),
        provenance=update(RESULTS / "{study}/provenance.json"),
    log:
        CACHE / "logs/collect/{study}.log",
    wildcard_constraints:
        study=JOBS.study_names,
    localrule: True
    params:
        python=this_python,
    shell:
        "{params.python} -m shufflelab.jobs collect --stamp {input.stamp:q}"
        " --batches {input.batches:q} --corpora {input.corpora:q}"
        " --runs {output.runs:q} --provenance {output.provenance:q} 2>&1 | tee {log:q}"
