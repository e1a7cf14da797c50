usage:
  mandatory-flags:
    desc: >-
      Install this repository beside Snakemake first, with `pip install` and its git URL.
      The rules call the simgood package in Snakemake's own Python, so `--sdm conda` pins no library.
  software-stack-deployment:
    conda: true
    apptainer: false
    apptainer+conda: false
  report: true
