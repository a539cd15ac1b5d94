#!/usr/bin/env bash
# Tests submit.sh against a real Slurm of one node, which it installs (on Debian), starts on loopback
# and stops. One task is killed midway, and another gets the time-limit signal. Needs root.
set -euo pipefail
# shellcheck source=scripts/binary.sh
source "$(dirname "$0")/../binary.sh"

fail() {
  echo "slurm test: $1" >&2
  exit 1
}

[[ $EUID -eq 0 ]] || fail "the Slurm daemons need root"
# The daemons listen on whatever the host's name resolves to.
addresses=$(getent ahosts "$(hostname)" | awk '{ print $1 }' | sort -u) || true
if [[ -z $addresses ]] || grep -qvE '^(127\.|::1$)' <<<"$addresses"; then
  fail "the name $(hostname) must resolve to loopback only, but resolves to: $addresses"
fi
if ! command -v slurmctld >/dev/null || ! command -v munged >/dev/null; then
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends slurm-wlm munge >/dev/null
fi

scratch=$(mktemp -d)
chmod 755 "$scratch"
daemons=()
finish() {
  local status=$?
  [[ $status -eq 0 ]] || tail -n 20 "$scratch"/*.log "$scratch"/night/logs/* >&2 || true
  if [[ -f $scratch/night/jobs && $status -ne 0 ]]; then
    tr , '\n' <"$scratch/night/jobs" | xargs timeout 10 scancel --signal=KILL --full || true
  fi
  [[ ${#daemons[@]} -eq 0 ]] || kill "${daemons[@]}" || true
  wait
  rm -rf "$scratch"
}
trap finish EXIT

# await COMMAND...: waits up to two minutes for it to succeed.
await() {
  for _ in {1..1200}; do
    if "$@"; then return; fi
    sleep 0.1
  done
  fail "gave up waiting for: $*"
}

cd "$scratch"
mkdir state spool
export SLURM_CONF=$scratch/slurm.conf
cat >"$SLURM_CONF" <<EOF
ClusterName=test
SlurmctldHost=localhost
SlurmctldPort=16817
SlurmdPort=16818
SlurmUser=root
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket=$scratch/munge.sock
ProctrackType=proctrack/linuxproc
SchedulerParameters=sched_interval=1,batch_sched_delay=0
StateSaveLocation=$scratch/state
SlurmdSpoolDir=$scratch/spool
SlurmctldPidFile=$scratch/slurmctld.pid
SlurmdPidFile=$scratch/slurmd.pid
MailProg=/bin/true
NodeName=localhost CPUs=1
PartitionName=test Nodes=ALL Default=YES State=UP
EOF
(umask 077 && head -c 128 /dev/urandom >munge.key)
munged --foreground --origin=127.0.0.1 --key-file="$scratch/munge.key" --socket="$scratch/munge.sock" \
  --pid-file="$scratch/munge.pid" --seed-file="$scratch/munge.seed" >munge.log 2>&1 &
daemons+=($!)
await test -S munge.sock
slurmctld -D -c >slurmctld.log 2>&1 &
daemons+=($!)
slurmd -D -N localhost >slurmd.log 2>&1 &
daemons+=($!)
node_is_idle() { [[ $(sinfo --noheader --format=%T 2>/dev/null) == idle ]]; }
await node_is_idle

# Each shard takes a few seconds, which leaves time to interrupt it.
request=(--rows 19)
submit() { "$ROOT/scripts/slurm/submit.sh" night 3 "$@" -- "${request[@]}"; }
queue_is_empty() { [[ -z $(squeue --noheader) ]]; }
units() { cat "night/shard-$1"/journal/*.log 2>/dev/null | wc -l; }
has_saved() { [[ $(units "$1") -gt 1 ]]; }
merge_log() { cat "night/logs/merge.$(awk -F, '{ print $NF }' night/jobs).log"; }

# What cannot fit the memory that Slurm is asked for is refused before anything is queued.
if "$ROOT/scripts/slurm/submit.sh" small 2 --mem=100M -- --columns 5 --engine passes 2>refusal; then
  fail "a job was queued for too little memory"
fi
grep -q "the limit is 90" refusal || fail "the refusal did not name the memory"

submit
array=$(cut -d, -f1 night/jobs)
await has_saved 0
scancel --batch --signal=KILL "${array}_0"
await has_saved 2
scancel --batch --signal=USR1 "${array}_2"
await queue_is_empty
grep -q "the work is saved" night/logs/shard-2.* || fail "the signal did not make shard 2 save"
[[ $(merge_log) == *"shards of 3: 0, 2;"* ]] || fail "the merge did not name shards 0 and 2"

# Shard 1 is done, but one of its records is damaged. The throttle is for the shards, and not for the merge.
saved=$(sed -n 2p night/shard-0/journal/*.log)
sed -i '2s/^......../00000000/' night/shard-1/journal/*.log
[[ $(submit --array=0-2%1) == *"submitted shards: 0 1 2;"* ]] || fail "the second submission was not of all three shards"
[[ $(scontrol show job "$(cut -d, -f1 night/jobs)") == *ArrayTaskThrottle=1* ]] || fail "the throttle was dropped"
[[ $(scontrol show job "$(cut -d, -f2 night/jobs)") != *ArrayJobId* ]] || fail "the merge is an array"
await queue_is_empty
grep -qxF "$saved" night/shard-0/journal/*.log || fail "shard 0 did not keep its saved unit"
[[ $(merge_log | tail -n 1) =~ ^(verified|partly\ checked).*", for the knight"$ ]] || fail "the merged folder was not checked"
"$CHESSWALK" --quiet run "${request[@]}" --out direct
cmp night/results/table.csv direct/table.csv
# More memory is the natural step after a kill for memory, and the shards keep their first plan.
echo "2 --rows 5 --memory 921600KiB" >request
mkdir -p roomy/shard-0 && mv request roomy/
"$ROOT/scripts/slurm/submit.sh" roomy 2 --mem=2G --test-only -- --rows 5 >/dev/null 2>refusal || true
! grep -q "use another folder" refusal || fail "a larger --mem was refused"
# A submission that Slurm rejects does not decide the memory of the next.
if "$ROOT/scripts/slurm/submit.sh" rejected 2 --mem=512G -- --rows 5 >/dev/null 2>&1; then
  fail "Slurm took a job for more memory than its node has"
fi
[[ ! -e rejected/request ]] || fail "a rejected submission was remembered"
echo "slurm test: passed"
