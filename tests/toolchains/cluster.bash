# A Slurm cluster of two hosts, node1 and node2, on this machine. Each has its own network, name,
# mounts, processes and monotonic clock, and a wire to the other is all that it can reach. They
# share every folder but $CLUSTER/local. It takes root.

# on HOST COMMAND...: runs it there, in the current folder.
on() {
    nsenter --target "$(<"$CLUSTER/$1.pid")" --net --uts --mount --pid --time --wd="$PWD" "${@:2}"
}

# retry SECONDS COMMAND...
retry() {
    local until=$((SECONDS + $1))
    until "${@:2}"; do
        ((SECONDS < until)) || return
        sleep 0.1
    done
}

# start_host NUMBER: all that runs there ends with its first process.
start_host() {
    local name=node$1
    unshare --net --uts --mount-proc --pid --time --monotonic $(($1 * 1000)) --kill-child \
        bash -c 'sleep 3600 & wait' </dev/null &>"$CLUSTER/$name.log" 3>&- &
    retry 120 pgrep --parent $! >"$CLUSTER/$name.pid" || return
    retry 120 on "$name" test -e /proc/1/task/1 -a ! -e /proc/$! &&
        on "$name" hostname "$name" &&
        on "$name" mount --bind "$CLUSTER/hosts" /etc/hosts &&
        on "$name" mount -t tmpfs none "$CLUSTER/local" &&
        on "$name" mount -t tmpfs none /dev/shm &&
        on "$name" mount -t sysfs none /sys &&
        on "$name" ip link set lo up
}

is_wired() {
    [ "$(on "$1" cat /sys/class/net/wire/operstate)" = up ]
}

is_idle() {
    [ "$(on node1 sinfo --noheader --format '%D %T' 2>/dev/null)" = '2 idle' ]
}

start_cluster() {
    export CLUSTER=$1 SLURM_CONF=$1/slurm.conf
    mkdir -p "$CLUSTER"/{local,state,node1,node2}
    printf '%s\n' '127.0.0.1 localhost' '192.0.2.1 node1' '192.0.2.2 node2' >"$CLUSTER/hosts"
    cat >"$SLURM_CONF" <<END
ClusterName=test
SlurmctldHost=node1
SlurmUser=root
AuthType=auth/none
CredType=cred/none
ProctrackType=proctrack/linuxproc
MailProg=/bin/true
TmpFS=$CLUSTER/local
StateSaveLocation=$CLUSTER/state
SlurmdSpoolDir=$CLUSTER/%n
SlurmctldPidFile=$CLUSTER/controller.pid
SlurmdPidFile=$CLUSTER/%n/daemon.pid
SlurmctldLogFile=$CLUSTER/controller.log
SlurmdLogFile=$CLUSTER/%n/daemon.log
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_min_interval=0
NodeName=node[1-2] CPUs=2
PartitionName=all Nodes=ALL Default=YES
END
    # Nothing here uses cgroups, but slurmd would look for them to choose a plug-in.
    echo CgroupPlugin=cgroup/v1 >"$CLUSTER/cgroup.conf"
    start_host 1 && start_host 2 || return
    ip link add wire netns "$(<"$CLUSTER/node1.pid")" type veth \
        peer name wire netns "$(<"$CLUSTER/node2.pid")" || return
    for number in 1 2; do
        on node$number ip address add 192.0.2.$number/24 dev wire
        on node$number ip link set wire up
    done
    retry 120 is_wired node1 && retry 120 is_wired node2 || return
    { on node1 slurmctld && on node1 slurmd && on node2 slurmd; } 3>&- || return
    retry 120 is_idle
}

stop_cluster() {
    kill -KILL "$(<"$CLUSTER/node1.pid")" "$(<"$CLUSTER/node2.pid")"
}
