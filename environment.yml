# From the top of the repository:  conda env create -f environment.yml && conda activate simgood
name: simgood
channels:
  - conda-forge
dependencies:
  - python>=3.11,<3.14  # pyopal, for alignment, has no wheel for 3.14
  - pip
  - cvxpy>=1.6
  - numba>=0.60,<0.69
  - numpy>=2.0
  - pandas>=2.2.3
  - scikit-learn>=1.6
  - scipy>=1.13
  - seaborn>=0.13
  - pip:
      # This package, and the rest of pyproject.toml with its bounds. Snakemake is not on conda-forge.
      - --editable .
