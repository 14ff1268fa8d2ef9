"""A real Slurm of one node, in a network namespace of its own that has only loopback."""

import os
import shutil
import subprocess
import tempfile
import time
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

import pytest

CONFIG = """\
ClusterName=local
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
AuthType=auth/munge
AuthInfo=socket={folder}/munge.sock
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
ReturnToService=2
MinJobAge=43200
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2 RealMemory=8000
PartitionName=debug Nodes=localhost Default=YES MaxTime=INFINITE State=UP
"""
# Slurm's name lookup fails unless there is an address besides 127.0.0.1.
NETWORK = "ip link set lo up && ip addr add 127.0.0.2/8 dev lo && echo ready && exec cat"


@dataclass
class Cluster:
    prefix: list
    environment: dict

    def start(self, *command, **options):
        return subprocess.Popen([*self.prefix, *map(str, command)], env=self.environment, **options)

    def ask(self, *command):
        return self.start(*command, stdout=subprocess.PIPE, text=True).communicate()[0]


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "Slurm did not get ready"
        time.sleep(0.3)


def stop(process):
    process.terminate()
    process.communicate(timeout=30)


@pytest.fixture(scope="module")
def slurm():
    if not os.environ.get("SHUFFLELAB_TEST_SLURM"):
        pytest.skip("set SHUFFLELAB_TEST_SLURM=1 to start a one-node Slurm; see docs/clusters.md")
    missing = [name for name in ("slurmd", "slurmctld", "munged", "ip") if not shutil.which(name)]
    assert not missing, "install slurm-wlm, munge and iproute2"
    assert os.geteuid() == 0, "the daemons need root"
    with ExitStack() as stack:
        # munged wants a short path that all can enter, which pytest's folders are not.
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        folder.chmod(0o755)
        config = folder / "slurm.conf"
        config.write_text(CONFIG.format(folder=folder))
        for name in ("state", "spool"):
            (folder / name).mkdir()
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        network = subprocess.Popen(["unshare", "--net", "sh", "-c", NETWORK], **pipes)
        stack.callback(stop, network)
        assert network.stdout.readline() == b"ready\n"
        cluster = Cluster(
            ["nsenter", f"--net=/proc/{network.pid}/ns/net"],
            os.environ | {"SLURM_CONF": str(config)},
        )
        subprocess.run(["mungekey", "-c", "-k", folder / "munge.key"], check=True)
        files = [f"--{kind}-file={folder}/munge.{kind}" for kind in ("key", "pid", "seed")]
        stack.callback(stop, cluster.start("munged", "-F", f"--socket={folder}/munge.sock", *files))
        wait_until((folder / "munge.sock").exists)
        stack.callback(stop, cluster.start("slurmctld", "-D", "-c"))
        stack.callback(stop, cluster.start("slurmd", "-D", "-N", "localhost"))
        wait_until(lambda: cluster.ask("sinfo", "-h", "-o", "%T").strip() == "idle")
        yield cluster
        cluster.ask("scancel", "--partition=debug")
        wait_until(lambda: not cluster.ask("squeue", "-h").strip())
