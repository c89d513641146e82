"""A Slurm cluster of one node on loopback, with its own key, ports and files."""

import os
import shutil
import socket
import subprocess
from contextlib import ExitStack, contextmanager

from workflow.commands import wait_for

PATH = f"{os.environ['PATH']}:/usr/sbin"
PROGRAMS = ("munged", "slurmctld", "slurmd", "sbatch", "srun")
CONFIGURATION = """ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort={ports[0]}
SlurmdPort={ports[1]}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket={folder}/munge.socket
SlurmUser=root
StateSaveLocation={folder}
SlurmdSpoolDir={folder}
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
MpiDefault=none
MailProg=/bin/true
ReturnToService=2
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2 RealMemory=8000
PartitionName=test Nodes=localhost Default=YES State=UP
"""
#: This cluster keeps no accounts. Its sacct answers from the queue, in the words of one that does.
SACCT = """#!/bin/sh
for word; do case $last in --name) name=$word ;; esac; last=$word; done
squeue --noheader --states=all --format='%i|%T' --name="$name" | sed 's/CANCELLED/CANCELLED by 1000/'
"""


def missing():
    """Why no cluster can be started here, if none can."""
    if absent := [name for name in PROGRAMS if not shutil.which(name, path=PATH)]:
        return f"Slurm is missing ({', '.join(absent)}): install slurm-wlm and munge"
    return "starting Slurm needs root" if os.geteuid() else ""


@contextmanager
def cluster(folder):
    """The environment in which Slurm's commands reach it."""
    with socket.create_server(("127.0.0.1", 0)) as one, socket.create_server(("127.0.0.1", 0)) as two:
        ports = [each.getsockname()[1] for each in (one, two)]
    (conf := folder / "slurm.conf").write_text(CONFIGURATION.format(folder=folder, ports=ports))
    (key := folder / "munge.key").touch(0o600)
    key.write_bytes(os.urandom(128))
    # Snakemake drops SLURM_CONF inside a job, and Slurm's commands would then look for a cluster in DNS.
    (folder / "bin").mkdir()
    for name in ("srun", "sbatch", "scancel", "scontrol", "sinfo", "squeue", "sacct", "sacctmgr", "sshare"):
        (wrapper := folder / "bin" / name).touch(0o755)
        wrapper.write_text(f'#!/bin/sh\nSLURM_CONF="{conf}" exec {shutil.which(name, path=PATH)} "$@"\n')
    (folder / "bin/sacct").write_text(SACCT)
    env = os.environ | {"SLURM_CONF": str(conf), "PATH": f"{folder / 'bin'}:{PATH}"}

    def slurm(*words):
        return subprocess.run(words, env=env, capture_output=True, text=True).stdout.strip()

    with ExitStack() as stack:

        def daemon(name, *options):
            log = stack.enter_context((folder / f"{name}.log").open("w"))
            process = stack.enter_context(subprocess.Popen([name, *options], env=env, stdout=log, stderr=log))
            stack.callback(process.terminate)

        files = [f"--{name}-file={folder}/munge.{name}" for name in ("key", "pid", "seed")]
        daemon("munged", "--foreground", "--force", f"--socket={folder}/munge.socket", *files)
        wait_for((folder / "munge.socket").exists, 60)
        daemon("slurmctld", "-D")
        daemon("slurmd", "-D", "-N", "localhost")
        wait_for(lambda: slurm("sinfo", "--noheader", "--format=%T") == "idle", 120)
        stack.callback(wait_for, lambda: not slurm("squeue", "--noheader"), 120)
        stack.callback(slurm, "scancel", "--partition=test")
        yield env
