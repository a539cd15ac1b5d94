#!/usr/bin/env bash
# Times this build against the last release, and against Graphillion where that finishes, in one run
# on one thread, and checks that all give the same output. Run it on an otherwise idle machine.
#
#   scripts/compare.sh [RELEASE_BINARY]
#
# Without the binary, the release's commit is built. Needs GNU time, and Python with venv.
set -euo pipefail
# shellcheck source=scripts/binary.sh
source "$(dirname "$0")/binary.sh"
release_commit=fad9575
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

release=${1-$scratch/target/release/chesswalk}
if [[ $# -eq 0 ]]; then
  git -C "$ROOT" archive "$release_commit" | tar -x -C "$scratch"
  cargo build --quiet --release --locked --manifest-path "$scratch/Cargo.toml" --target-dir "$scratch/target"
fi
python3 -m venv "$scratch/python"
"$scratch/python/bin/pip" install -q graphillion

# seconds NAME COMMAND...: prints the processor time, and leaves the output in $scratch/NAME.
seconds() {
  local name=$1
  shift
  /usr/bin/time -f '%U %S' -o "$scratch/time" "$@" >"$scratch/$name" || return
  awk '{ print $1 + $2 + 0.005 }' "$scratch/time"
}

# compare NAME SECONDS: the other's time over this build's.
compare() {
  cmp "$scratch/own" "$scratch/$1"
  awk -v name="$1" -v other="$2" -v own="$own" 'BEGIN { printf "  %s / this %.2f", name, other / own }'
}

for job in "row 19" "count 21 6" "column 4" "column --board 5x6 --total" "column --board 6x6 --total"; do
  read -ra words <<<"$job"
  own=$(seconds own "$CHESSWALK" --quiet "${words[@]}" --threads 1)
  printf '%-28s %7.2f s' "$job" "$own"
  compare release "$(seconds release "$release" --quiet "${words[@]}" --threads 1)"
  if [[ $job =~ ([0-9]+)x([0-9]+) ]]; then
    program=("$scratch/python/bin/python" "$ROOT/scripts/graphillion_total.py" "${BASH_REMATCH[@]:1}")
    if other=$(ulimit -v 6000000 && OMP_NUM_THREADS=1 seconds graphillion timeout 60 "${program[@]}" 2>/dev/null); then
      compare graphillion "$other"
    else
      printf '  graphillion needs over a minute or 6 GB'
    fi
  fi
  echo
done
