# The usual similarities on six real data sets, with nothing to download:
#   snakemake -c4 --configfile config/leaderboard.yaml
pathvars:
  results: results/leaderboard
assessments:
  - {name: iris, builtin: iris, curves: false}
  - {name: wine, builtin: wine, curves: false}
  - {name: breast_cancer, builtin: breast_cancer, curves: false}
  - {name: digits, builtin: digits, curves: false}
  - {name: diabetes, builtin: diabetes}
  - {name: linnerud, builtin: linnerud}
