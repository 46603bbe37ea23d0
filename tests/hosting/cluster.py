"""A private PostgreSQL. `python cluster.py COMMAND...` runs a command with one in GNUMBER_TEST_POSTGRES."""

import os
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

USER = "gnumber"
# PostgreSQL refuses to run as root.
ACCOUNT = {"user": "nobody", "extra_groups": []} if os.geteuid() == 0 else {}


class Cluster:
    def __init__(self, password=None, auth="scram-sha-256"):
        self.password = password or secrets.token_hex(12)
        self._folder = Path(tempfile.mkdtemp(prefix="gnumber-postgres-"))
        (self._folder / "password").write_text(self.password)
        if ACCOUNT:
            for path in (self._folder, self._folder / "password"):
                shutil.chown(path, ACCOUNT["user"])
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        options = f"--pwfile password --auth {auth} --encoding UTF8 --locale C --no-sync"
        self._run("initdb", "--username", USER, *options.split())
        with (self._folder / "data/postgresql.conf").open("a") as settings:
            settings.write(f"port = {self.port}\nlisten_addresses = '127.0.0.1'\nunix_socket_directories = ''\n")
            # No test cuts the power, and each dropped database would wait for the disk.
            settings.write("jit = off\nmax_connections = 300\nfsync = off\n")
        self.start()

    def _run(self, program, *arguments):
        command = [program, "--pgdata", "data", *arguments]
        subprocess.run(command, cwd=self._folder, check=True, stdout=subprocess.DEVNULL, **ACCOUNT)

    def start(self):
        self._run("pg_ctl", "start", "--log", "log", "--timeout", "180")

    def stop(self, mode="fast"):
        """The mode `immediate` is a crash."""
        self._run("pg_ctl", "stop", "--mode", mode, "--timeout", "180")

    def url(self, database="postgres", port=None):
        return f"postgres://{USER}:{self.password}@127.0.0.1:{port or self.port}/{database}"

    def sql(self, statement, database="postgres"):
        psql = ["psql", "-XAtq", "-h", "127.0.0.1", "-p", str(self.port), "-U", USER, database, "-c", statement]
        return subprocess.check_output(psql, env={**os.environ, "PGPASSWORD": self.password}, text=True).strip()

    def close(self):
        if (self._folder / "data/postmaster.pid").exists():
            self.stop("immediate")
        shutil.rmtree(self._folder)


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    # SCRAM is slow in a debug build, and the crash tests log in hundreds of times.
    with closing(Cluster(auth="md5")) as private:
        sys.exit(subprocess.call(sys.argv[1:], env={**os.environ, "GNUMBER_TEST_POSTGRES": private.url()}))
