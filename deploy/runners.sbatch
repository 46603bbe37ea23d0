#!/usr/bin/env bash
# Runners as a Slurm job array. Each ends when the server has no more work, so submit it when the final has started:
#   sbatch deploy/runners.sbatch https://gnumber.example.org ~/runner-token
#SBATCH --job-name=gnumber-runner
#SBATCH --array=1-4
#SBATCH --cpus-per-task=2
#SBATCH --mem=8G
#SBATCH --time=01:00:00
set -euo pipefail

usage="give the server's URL, and a file with the runner token"
server=${1:?$usage}
# From a file, since other users of the cluster can see a job's arguments.
GNUMBER_RUNNER_TOKEN=$(cat "${2:?$usage}")
export GNUMBER_RUNNER_TOKEN

exec gnumber runner --server "$server" --once --leagues 1
