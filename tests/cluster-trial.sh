#!/usr/bin/env bash
# Tries a script of docs/cluster for real: one shard is killed, the merge must name it, and running the
# same command again must give the verdicts of a plain run.
#
#   tests/cluster-trial.sh parallel    needs GNU parallel
#   tests/cluster-trial.sh slurm       needs slurm-wlm, munge and root; starts a one-node cluster of
#                                      its own on 127.0.0.1, uses no cgroups, and stops it again
#
# `judge` must be on the PATH.
set -euo pipefail

engine=${1:?usage: cluster-trial.sh parallel|slurm}
script=$(realpath "$(dirname "$0")/../docs/cluster/$engine.sh")
trial=$(mktemp -d)
daemons=()
finish() {
  if ((${#daemons[@]})); then
    kill "${daemons[@]}" 2>/dev/null || true
    wait
  fi
  rm -rf "$trial"
}
trap finish EXIT

eventually() {
  for _ in $(seq 600); do
    "$@" && return
    sleep 0.2
  done
  echo "gave up waiting for: $*" >&2
  return 1
}

node_is_idle() { [[ $(sinfo --noheader --format=%t 2>/dev/null) == idle ]]; }
queue_is_empty() { [[ -z $(squeue --noheader) ]]; }

start_slurm() {
  chmod 755 "$trial"
  mkdir "$trial"/{state,spool}
  (umask 077 && head -c 128 /dev/urandom >"$trial/munge.key")
  munged --foreground --force --key-file="$trial/munge.key" --socket="$trial/munge.socket" \
    --pid-file="$trial/munge.pid" --seed-file="$trial/munge.seed" 2>"$trial/munge.log" &
  daemons+=($!)
  eventually test -S "$trial/munge.socket"
  export SLURM_CONF=$trial/slurm.conf
  cat >"$SLURM_CONF" <<CONF
ClusterName=trial
SlurmctldHost=localhost(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmctldPort=26817
SlurmdPort=26818
SlurmUser=root
AuthInfo=socket=$trial/munge.socket
StateSaveLocation=$trial/state
SlurmdSpoolDir=$trial/spool
SlurmctldPidFile=$trial/slurmctld.pid
SlurmdPidFile=$trial/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
JobAcctGatherType=jobacct_gather/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2
PartitionName=trial Nodes=localhost Default=YES State=UP
CONF
  # The daemons bind to the address of the host's name, so they are given a name that means loopback.
  local -a as_localhost=(unshare --uts sh -c 'hostname localhost && exec "$@"' sh)
  "${as_localhost[@]}" slurmctld -D 2>"$trial/slurmctld.log" &
  daemons+=($!)
  "${as_localhost[@]}" slurmd -D -N localhost 2>"$trial/slurmd.log" &
  daemons+=($!)
  eventually node_is_idle
}

rejudge() {
  "$script" 4 results --untrusted --no-diagnose >"$trial/rejudge.log" 2>&1 || true
  if [[ $engine == slurm ]]; then
    eventually queue_is_empty
    cat results/merge.log >>"$trial/rejudge.log"
  fi
}

[[ $engine == parallel ]] || start_slurm
export JUDGE_CACHE_DIR=$trial/cache
judge init --examples "$trial/course" >/dev/null
cd "$trial/course"

# Stands in for the judge, so that the id of shard 2's process is known.
mkdir "$trial/bin"
cat >"$trial/bin/judge" <<WRAPPER
#!/bin/sh
case "\$*" in *"--shard 2/4"*) echo \$\$ >"$trial/shard-2.pid" ;; esac
exec "$(command -v judge)" "\$@"
WRAPPER
chmod +x "$trial/bin/judge"
PATH=$trial/bin:$PATH

rejudge &
first_try=$!
eventually test -s "$trial/shard-2.pid"
kill -KILL "$(cat "$trial/shard-2.pid")"
wait "$first_try"
grep "missing shard 2/4" "$trial/rejudge.log" | head -n 1

untouched=$(stat --format=%y results/shard-{1,3,4}.json)
rejudge
[[ $(stat --format=%y results/shard-{1,3,4}.json) == "$untouched" && -s results/report.html ]]
judge run --untrusted --no-diagnose --format csv >plain.csv || true
diff <(cut -d, -f1-10 plain.csv) <(cut -d, -f1-10 results/report.csv)
echo "$engine: only the killed shard ran again, and all $(($(wc -l <plain.csv) - 1)) verdicts match a plain run"
