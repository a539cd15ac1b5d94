#!/usr/bin/env bash
# One task of the array that submit.sh makes: shard.sh BINARY DIR SHARDS RUN_OPTION...
set -euo pipefail
binary=$1 dir=$2 shards=$3
shift 3
# Slurm's warning of the time limit goes to this process alone, so chesswalk takes its place.
exec "$binary" run --out "$dir/shard-$SLURM_ARRAY_TASK_ID" --shard "$SLURM_ARRAY_TASK_ID/$shards" "$@"
