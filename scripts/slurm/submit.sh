#!/usr/bin/env bash
# Runs `chesswalk run` as a Slurm job array, then merges and verifies.
#
#   scripts/slurm/submit.sh DIR SHARDS [SBATCH_OPTION...] -- RUN_OPTION...
#   scripts/slurm/submit.sh night 64 --time=8:00:00 --cpus-per-task=8 --mem=16G -- --rows 24..25
#
# DIR must be on a file system that all the nodes share. The results end in DIR/results and the logs
# in DIR/logs. The same command again submits only the shards that are not done, and each of those
# carries on from its journal. CHESSWALK names the binary; by default it is the one on PATH.
set -euo pipefail

fail() {
  echo "submit.sh: $1" >&2
  exit 2
}

[[ $# -ge 4 && $2 =~ ^[1-9][0-9]*$ ]] || fail "usage: submit.sh DIR SHARDS [SBATCH_OPTION...] -- RUN_OPTION..."
here=$(cd "$(dirname "$0")" && pwd)
dir=$(realpath -m "$1")
shards=$2
shift 2
# The array's indices are the shards, so all that a given --array adds is its limit on tasks at once.
sbatch_options=() throttle=
while [[ $# -gt 0 && $1 != -- ]]; do
  case $1 in
    --array | -a)
      shift
      [[ ${1-} != *%* ]] || throttle=%${1##*%}
      ;;
    --array=* | -a?*) [[ $1 != *%* ]] || throttle=%${1##*%} ;;
    *) sbatch_options+=("$1") ;;
  esac
  shift || true
done
[[ $# -gt 1 ]] || fail "the options of 'chesswalk run' must follow --"
shift
binary=$(command -v "${CHESSWALK:-chesswalk}") || fail "chesswalk is not on PATH; install it, or set CHESSWALK"
binary=$(realpath "$binary")

# Shards must all plan for the same memory, so they are told what Slurm will give each: the last of
# --mem, or --mem-per-cpu times --cpus-per-task, less a tenth. Slurm's sizes are in MiB or have a suffix.
option() {
  local word previous='' value=''
  for word in ${sbatch_options[@]+"${sbatch_options[@]}"}; do
    case $previous in "$1" | "${2-$1}") value=$word ;; esac
    case $word in "$1"=*) value=${word#*=} ;; "${2-$1=}"?*) value=${word#"$2"} ;; esac
    previous=$word
  done
  echo "$value"
}
size=$(option --mem) cpus=1
if [[ -z $size ]]; then
  size=$(option --mem-per-cpu) cpus=$(option --cpus-per-task -c)
fi
asked="$shards $*"
earlier=
# A request binds only once Slurm has taken its shards.
if [[ -f $dir/request ]] && { [[ -f $dir/jobs ]] || compgen -G "$dir/shard-*" >/dev/null; }; then
  earlier=$(<"$dir/request")
fi
if [[ -n $earlier ]]; then
  # The rest must plan as the first shards did, so a larger --mem only gives them more room.
  if [[ $earlier =~ ^"$asked --memory "([0-9]+KiB)$ ]]; then
    set -- "$@" --memory "${BASH_REMATCH[1]}"
  elif [[ $earlier != "$asked" ]]; then
    fail "$dir is for '$earlier'; use another folder, and merge the results"
  fi
elif [[ " $* " != *" --memory"[\ =]* && $size =~ ^([1-9][0-9]*)([KMGTkmgt]?)[Bb]?$ ]]; then
  case ${BASH_REMATCH[2]} in [Kk]) shift_by=0 ;; [Gg]) shift_by=20 ;; [Tt]) shift_by=30 ;; *) shift_by=10 ;; esac
  set -- "$@" --memory "$(((BASH_REMATCH[1] << shift_by) * ${cpus:-1} * 9 / 10))KiB"
fi

# A mistake in the options, or a job that does not fit, should show here and not in every task.
"$binary" plan --quiet --shard "0/$shards" "$@" | tail -n 1 | sed 's/^/each shard: /'
mkdir -p "$dir/logs"
if [[ -f $dir/jobs && -n $(squeue --noheader --jobs="$(<"$dir/jobs")" 2>/dev/null) ]]; then
  fail "jobs $(<"$dir/jobs") of $dir are still in the queue"
fi

# Slurm limits the length of --array, so runs of shards are written as ranges.
missing=() ranges='' last=-2
for ((shard = 0; shard < shards; shard++)); do
  if [[ -d $dir/shard-$shard && $("$binary" status "$dir/shard-$shard" 2>/dev/null) == *"ready to merge"* ]]; then
    continue
  elif ((shard == last + 1)); then
    ranges=${ranges%-"$last"}-$shard
  else
    ranges=${ranges:+$ranges,}$shard
  fi
  missing+=("$shard") last=$shard
done
# If the gaps are too scattered even so, one range covers them all; a shard that is done ends at once.
((${#ranges} <= 4096)) || ranges=${missing[0]}-$last

array=
if [[ -n $ranges ]]; then
  array=$(sbatch --parsable --job-name=chesswalk --signal=B:USR1@60 --output="$dir/logs/shard-%a.%A.log" \
    ${sbatch_options[@]+"${sbatch_options[@]}"} --array="$ranges$throttle" "$here/shard.sh" "$binary" "$dir" "$shards" "$@")
  array=${array%%;*}
  [[ -n $array ]] || fail "Slurm queued nothing"
  echo "$shards $*" >"$dir/request"
  echo "$array" >"$dir/jobs"
fi
# With afterok, one failed task would leave the merge pending for ever. This way it names that shard.
merge=$(sbatch --parsable --job-name=chesswalk-merge --output="$dir/logs/merge.%j.log" \
  ${sbatch_options[@]+"${sbatch_options[@]}"} ${array:+"--dependency=afterany:$array"} "$here/merge.sh" "$binary" "$dir")
merge=${merge%%;*}
echo "${array:+$array,}$merge" >"$dir/jobs"
echo "submitted shards: ${missing[*]:-none}; the merge is job $merge, and its log will be $dir/logs/merge.$merge.log"
