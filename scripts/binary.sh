# shellcheck shell=bash
# Sourced by the other scripts. Sets ROOT to the checkout, and CHESSWALK, unless it is set, to a
# fresh release build.
ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
if [[ -z ${CHESSWALK-} ]]; then
  cargo build --quiet --release --locked --manifest-path "$ROOT/Cargo.toml" --target-dir "$ROOT/target"
  CHESSWALK=$ROOT/target/release/chesswalk
fi
export CHESSWALK
