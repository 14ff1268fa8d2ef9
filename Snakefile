# The rules are in workflow/. Rules of your own can go at the end of this file.

# A plain `include:` would forget that the rule `all` is the default target.
workflow.include("workflow/Snakefile", overwrite_default_target=True)
