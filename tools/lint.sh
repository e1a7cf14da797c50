#!/usr/bin/env bash
# Every static check: ruff on all code, mypy and the direction of imports on the source, and the
# workflow's format and lints.
set -euo pipefail
cd "$(dirname "$0")/.."
run() { python3 bootstrap.py run "$@"; }

run ruff check
run ruff format --check
run mypy
run lint-imports --no-cache --no-logo
run snakefmt --check Snakefile workflow benchmarks tools
run snakemake --lint
