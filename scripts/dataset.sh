#!/usr/bin/env bash
# Makes everything in data/ but the published values: about 80 minutes on two cores, in 11 GiB.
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
# The 8x8 total has its spare prime for a check.
"$CHESSWALK" run --out "$knight" --totals 1..6
"$CHESSWALK" run --out "$knight" --double-check --rows 1..23 --antidiagonals 30
"$CHESSWALK" run --out "$knight" --double-check --columns 6 --max-n 25
"$CHESSWALK" verify "$knight"
for entry in A186851 A186441 A323559 A289204; do
  save "$data/b-files/b${entry#A}.txt" bfile "$entry" --from "$knight"
done

save "$data/bishop.csv" bishop --all --shortest

# Each sibling array, to the last antidiagonal that one core counts twice in about a minute.
while read -r entry antidiagonals; do
  file=$data/b-files/b${entry#A}.txt
  terms=$((antidiagonals * (antidiagonals + 1) / 2))
  if [[ ! -f $file || $(wc -l <"$file") -lt $terms ]]; then
    echo "$entry: $terms terms"
    save "$file" bfile "$entry" --terms "$terms" --double-check
  fi
done <<'EOF'
A188147 42
A187155 46
A186861 28
A187286 26
A187046 29
A187027 20
A187850 20
A187172 43
A187296 32
A187377 38
A187507 41
A187586 31
A187606 36
A187857 23
A187189 19
A188777 22
A186965 17
EOF
