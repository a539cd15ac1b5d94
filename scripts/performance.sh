#!/usr/bin/env bash
# Prints the table of docs/performance.md, in about ten minutes. Run it on an otherwise idle machine.
#
#   scripts/performance.sh PARI_PROGRAM
#
# PARI_PROGRAM is a file that holds the PARI/GP program of OEIS A186851, alone or within the entry's text.
# The unit P is the processor time that it takes for row 9. CHESSWALK names a binary to use.
# Needs GNU time and gp.
set -euo pipefail
[[ $# -eq 1 ]] || { echo "usage: $0 PARI_PROGRAM" >&2; exit 2; }
# shellcheck source=scripts/binary.sh
source "$(dirname "$0")/binary.sh"

[[ -x /usr/bin/time ]] || { echo "GNU time is missing; install the package 'time'" >&2; exit 1; }
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

program=$(sed -n '/^Knights *=/,/^row(/p' "$1")
[[ -n $program ]] || { echo "$1 does not hold the program, which starts with 'Knights='" >&2; exit 2; }
# The best of several processes, since they differ widely and a slow P would flatter every ratio.
timing="gettime(); G(9, i -> 'x - (i - 2)); print(gettime())"
unit=$(for _ in {1..4}; do printf '%s\n' "$program" "$timing" | gp -q -f | tail -n 1; done |
  sort -n | awk 'NR == 1 { print $1 / 1000 }')
echo "P = $unit s"
echo

echo '| job | command | threads | wall time | in P | peak memory |'
echo '|---|---|--:|--:|--:|--:|'
while IFS='|' read -r job threads arguments; do
  read -ra words <<<"$arguments"
  /usr/bin/time -f '%e %M' -o "$scratch/time" "$CHESSWALK" --quiet "${words[@]}" --threads "$threads" </dev/null >/dev/null
  read -r wall kibibytes <"$scratch/time"
  awk -v job="$job" -v arguments="$arguments" -v threads="$threads" -v wall="$wall" -v kib="$kibibytes" -v p="$unit" 'BEGIN {
    printf "| %s | `%s` | %d | %.2f s | %.2f | %d MiB |\n", job, arguments, threads, wall, wall / p, kib / 1024
  }'
done <<'EOF'
row 9, as the PARI program counts it|1|row 9
row 19|1|row 19
row 21|2|row 21
one cell|1|count 21 8x8
every length on 6x6|1|column 6x6
every length on 7x7|2|column 7x7
closed tours of the chessboard|2|tours 8x8 --closed
the same in little memory|2|tours 8x8 --closed --memory 64MiB
open tours of the chessboard|2|tours 8x8
tours of 3 x n|1|sequence tours --boards 3xn --terms 1861
tours of 4 x n|1|sequence tours --boards 4xn --terms 500
tours of 5 x n|1|sequence tours --boards 5xn --terms 50
closed tours of 6 x n|1|sequence tours --boards 6xn --closed --terms 40
closed tours of 7 x n|1|sequence tours --boards 7xn --closed --terms 30 --memory 16GiB
100 random closed tours of 6x6|2|walks 36 6x6 --closed --random --limit 100
one random closed tour of 8x8|2|walks 64 8x8 --closed --random --limit 1
EOF
