#!/usr/bin/env bash
# Prints the headline figures of docs/performance.md. Run it on an otherwise idle machine.
#
#   scripts/headline.sh [--quick] [PARI_PROGRAM]
#
# PARI_PROGRAM is a file that holds the PARI/GP program of OEIS A186851, alone or within the entry's
# text. With it, times are also given in P: the processor time that the program takes for row 9.
# --quick leaves out the jobs that take over 15 seconds. CHESSWALK names a binary to use.
# Needs GNU time, and gp for P.
set -euo pipefail
# shellcheck source=scripts/binary.sh
source "$(dirname "$0")/binary.sh"

quick=false
if [[ ${1-} == --quick ]]; then
  quick=true
  shift
fi
[[ -x /usr/bin/time ]] || { echo "GNU time is missing; install the package 'time'" >&2; exit 1; }
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

unit=0
if [[ $# -gt 0 ]]; then
  program=$(sed -n '/^Knights *=/,/^row(/p' "$1")
  [[ -n $program ]] || { echo "$1 does not hold the program, which starts with 'Knights='" >&2; exit 2; }
  # The best of several processes, since they differ widely and a slow P would flatter every ratio.
  timing="gettime(); G(9, i -> 'x - (i - 2)); print(gettime())"
  unit=$(for _ in {1..8}; do printf '%s\n' "$program" "$timing" | gp -q -f | tail -n 1; done |
    sort -n | awk 'NR == 1 { print $1 / 1000 }')
  echo "P = $unit s"
fi

# measure ARGUMENTS...: prints one line for the fastest of $runs runs, and leaves its wall time in $wall.
measure() {
  : >"$scratch/times"
  for ((run = 0; run < runs; run++)); do
    /usr/bin/time -f '%e %U %S %M' -a -o "$scratch/times" "$CHESSWALK" --quiet "$@" >/dev/null
  done
  read -r wall user system kibibytes < <(sort -n "$scratch/times")
  awk -v job="$*" -v cpu="$user" -v sys="$system" -v wall="$wall" -v kib="$kibibytes" -v p="$unit" 'BEGIN {
    printf "%-38s cpu %7.2f s  wall %7.2f s  %6d MiB", job, cpu + sys, wall, kib / 1024
    if (p > 0) printf "  cpu %6.2f P  wall %6.2f P", (cpu + sys) / p, wall / p
    print ""
  }'
}

# scaling ARGUMENTS...: one thread, then two.
scaling() {
  measure "$@" --threads 1
  local one=$wall
  measure "$@" --threads 2
  awk -v one="$one" -v two="$wall" 'BEGIN { printf "  two threads are %.2f times as fast\n", one / two }'
}

runs=3
scaling row 13 --engine prefix
scaling row 18
measure row 19 --threads 1
measure count 21 6 --threads 1
measure column 4 --threads 1
if ! $quick; then
  runs=1
  measure row 21 --threads 2
  measure column 5 --threads 2
  measure pass 6 --threads 2
  measure pass 6 --threads 2 --memory 2GiB
  measure column 5 --threads 2 --memory 300MiB
  measure tours 6 --threads 2 --closed
  measure tours 6 --threads 2
fi
