rule check:
    input:
        lambda wildcards: expand(
            "corpora/{corpus}/{name}.json",
            corpus=PLAN.by_plan[wildcards.id].corpora,
            name=["content", "about"],
        ),
    output:
        touch("plans/{id}/checked"),
    log:
        "logs/check/{id}.log",
    localrule: True
    shell:
        "{JOB} check plans/{wildcards.id} >{log}"


# Runs are stored one by one outside Snakemake's view, so a job that is cut short loses none.
rule runs:
    input:
        "plans/{id}/checked",
    output:
        "plans/{id}/rows-{number}.json",
    log:
        "logs/runs/{id}-{number}.log",
    # Once inside its cluster job, it runs in place. Slurm's executor would start yet another
    # Snakemake in the cache folder, where the user's relative paths lead nowhere.
    localrule: workflow.remote_exec
    threads: PLAN.settings.threads
    shell:
        "{JOB} runs plans/{wildcards.id}/batch-{wildcards.number}.json {threads} {output} >{log}"


rule collect:
    input:
        lambda wildcards: PLAN.by_result[wildcards.id].rows,
    output:
        "results/{id}/runs.csv",
        "results/{id}/provenance.json",
    log:
        "logs/collect/{id}.log",
    localrule: True
    shell:
        "{JOB} collect results/{wildcards.id} >{log}"
