#!/usr/bin/env bash
# Rejudges the workspace in the current folder with GNU parallel, and merges the shards.
#
#   parallel.sh SHARDS FOLDER [arguments of judge run...]
#
# FOLDER gets shard-K.json, report.json, report.csv and report.html. Shards that are there already are
# not run again, so after a failure the same command finishes the job. One shard runs at a time on
# each machine, since a judge uses all its cores; $PARALLEL can add options such as --sshlogin.
set -euo pipefail

shards=${1:?usage: parallel.sh SHARDS FOLDER [arguments of judge run...]}
folder=${2:?usage: parallel.sh SHARDS FOLDER [arguments of judge run...]}
shift 2
mkdir -p "$folder"

# Exit status 1 and 2 are results. Only an interrupted or killed judge leaves no report.
judge_shard() {
  local shard=$1 shards=$2 folder=$3 status=0
  shift 3
  judge run "$@" --shard "$shard/$shards" --format json >"$folder/shard-$shard.json.part" || status=$?
  ((status <= 2)) && mv "$folder/shard-$shard.json.part" "$folder/shard-$shard.json"
}
export -f judge_shard

for shard in $(seq "$shards"); do
  [[ -s $folder/shard-$shard.json ]] || echo "$shard"
done | PARALLEL_SHELL=bash parallel --jobs 1 --workdir "$PWD" --env judge_shard --quote \
  judge_shard {} "$shards" "$folder" "$@" || true

judge merge "$folder"/shard-*.json --format json >"$folder/report.json" || true
judge merge "$folder"/shard-*.json --format csv >"$folder/report.csv" || true
judge merge "$folder"/shard-*.json --html "$folder/report.html"
