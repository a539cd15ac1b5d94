#!/usr/bin/env bash
# Makes everything in data/ but the published values: about twenty-two hours on two cores, in 18 GiB.
#
#   scripts/dataset.sh [DIR]
#
# DIR is data/ by default, where all that is there already is kept, so name an empty folder to count
# everything afresh. Stop it at any time; the same command carries on. CHESSWALK names a binary to use.
set -euo pipefail
# shellcheck source=scripts/binary.sh
source "$(dirname "$0")/binary.sh"
data=${1:-$ROOT/data}
mkdir -p "$data/b-files"
trap 'rm -f "$data"/*.partial "$data"/b-files/*.partial' EXIT

# save FILE ARGUMENTS...: the file appears only once the command has succeeded.
save() {
  local file=$1
  shift
  "$CHESSWALK" "$@" >"$file.partial"
  mv "$file.partial" "$file"
}

knight=$data/knight
"$CHESSWALK" run --out "$knight" --double-check --columns 1..5
"$CHESSWALK" run --out "$knight" --totals 1..6 --engine passes
"$CHESSWALK" run --out "$knight" --double-check --rows 1..25
# Lengths 26 and 27 are a check on the column, so it must not know them until it is done.
"$CHESSWALK" run --out "$data/check" --from "$knight" --columns 6 --max-n 27 --engine doubling
"$CHESSWALK" run --out "$knight" --columns 6 --engine passes --spot-checks 3
"$CHESSWALK" run --out "$knight" --columns 6 --double-check
"$CHESSWALK" merge --out "$knight" "$data/check"
rm -r "$data/check"
"$CHESSWALK" run --out "$knight" --double-check --antidiagonals 33

# Each sibling array, to the last antidiagonal that one core counts twice in about a minute.
while read -r piece antidiagonals; do
  "$CHESSWALK" run --out "$data/siblings/$piece" --piece "$piece" --antidiagonals "$antidiagonals" --double-check </dev/null
done <<'EOF'
wazir 42
ferz 46
king 28
rook-2 26
bishop-2 29
queen-2 20
king-knight 20
left-handed-knight 43
asymmetric-rook 32
one-way-king-a 38
one-way-king-b 41
one-way-king-c 31
asymmetric-bishop 36
asymmetric-queen 23
rook 19
bishop 22
queen 17
EOF

# The entries with tours, fixed ends, cycles, another piece or more dimensions.
while read -r entry terms folder; do
  "$CHESSWALK" run --out "$data/$folder" --entry "$entry" --terms "$terms" --double-check --memory 18GiB </dev/null
done <<'EOF'
A391009 9 knight
A391999 5 knight-cycles
A212715 8 knight-corner-to-corner
A234623 7 knight-cycles
A307944 8 fiveleaper
A272568 21 knight-from-corner
A272469 23 king-from-corner
A288967 5 rook
A187162 378 cubes
A188784 210 four-cubes
A001394 39 diamond
A272763 23 king-series
A010575 28 four-dimensions
EOF
# Some of their rows came as second counts of cells, and need a second count themselves.
"$CHESSWALK" run --out "$data/cubes" --rows 20..21 --double-check
"$CHESSWALK" run --out "$data/four-cubes" --rows 16..17 --double-check
"$CHESSWALK" run --out "$data/king-series" --rows 1..12 --double-check
"$CHESSWALK" run --out "$knight" --entry A165134 --terms 9 --double-check

# The entries that the catalogue does not have. sequence ENTRY FOLDER ARGUMENTS...
sequence() {
  save "$data/b-files/b${1#A}.txt" sequence "${@:3}" --undirected --double-check --out "$data/$2"
}
family() { python3 "$ROOT/scripts/graph_family.py" "$@"; }
sequence A288033 king total --boards nxn --piece king --terms 11
family andrasfai 1 8 | sequence A288034 andrasfai total --graphs -
family fibonacci-cube 1 8 | sequence A291917 fibonacci-cube total --graphs - --closed

while read -r entry folder; do
  "$CHESSWALK" verify "$data/$folder" --strict --budget 1s | tail -n 1
  save "$data/b-files/b${entry#A}.txt" bfile "$entry" --from "$data/$folder"
done <"$ROOT/data/b-files/sources.tsv"

save "$data/bishop.csv" bishop --all --shortest
# The dark squares of 8x8 are in that file, which has other columns.
for side in {1..12}; do
  for colour in dark light; do
    [[ $side$colour == 8dark ]] || "$CHESSWALK" bishop --all --shortest --board "${side}x$side" --colour "$colour"
  done
done | awk 'NR == 1 || !/^x/' >"$data/bishop-shortest.csv.partial"
mv "$data/bishop-shortest.csv.partial" "$data/bishop-shortest.csv"
