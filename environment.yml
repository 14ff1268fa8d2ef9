# In a checkout: micromamba create --file environment.yml
name: shufflelab
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - pip
  # conda-forge has no snakemake, so all pins stay in one file.
  - pip:
      - --requirement requirements.txt
      - --editable .
