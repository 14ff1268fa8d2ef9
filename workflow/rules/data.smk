rule archive:
    output:
        "archives/{id}/Part{number}.zip",
    log:
        "logs/archive/{id}-{number}.log",
    # Compute nodes often have no network.
    localrule: True
    params:
        origin=lambda wildcards, output: PLAN.origins[output[0]],
    shell:
        "{JOB} archive {params.origin:q} {output} >{log}"


rule abstracts:
    input:
        lambda wildcards: PLAN.archives[wildcards.id],
    output:
        "abstracts/{id}/{number}.json",
    log:
        "logs/abstracts/{id}-{number}.log",
    localrule: True
    shell:
        "{JOB} abstracts {input} {output} >{log}"


rule corpus:
    input:
        lambda wildcards: PLAN.recipes[wildcards.id]["abstracts"],
    output:
        "corpora/{id}/content.json",
        "corpora/{id}/about.json",
    log:
        "logs/corpus/{id}.log",
    localrule: True
    params:
        recipe=lambda wildcards: PLAN.recipe_file(wildcards.id),
    shell:
        "{JOB} corpus {params.recipe} >{log}"
