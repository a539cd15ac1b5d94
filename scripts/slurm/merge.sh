#!/usr/bin/env bash
# The job that follows the array that submit.sh makes: merge.sh BINARY DIR
set -euo pipefail
binary=$1 dir=$2
"$binary" merge --out "$dir/results" "$dir"/shard-*
"$binary" verify "$dir/results"
