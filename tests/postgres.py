"""A throwaway PostgreSQL server on loopback, for the tests and the benchmarks."""

import os
import shutil
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import psycopg


def programs():
    """The folder with `initdb` and `pg_ctl`, or None."""
    found = shutil.which("initdb") or next(iter(sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))[::-1]), None)
    return Path(found).resolve().parent if found else None


class Postgres:
    def __init__(self, folder, fsync):
        self.folder, self.fsync = folder, fsync
        self.owner = "postgres" if os.geteuid() == 0 else None  # it refuses to run as root
        self.names = count()
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            self.port = probe.getsockname()[1]
        if self.owner:
            shutil.chown(folder, self.owner)
        self.run("initdb", "--auth=trust", "--username=sayso", "--encoding=UTF8", "--no-locale", "--no-sync")

    def run(self, program, *arguments):
        command = [programs() / program, "-D", f"{self.folder}/data", *arguments]
        subprocess.run(command, check=True, user=self.owner, cwd=self.folder, stdout=subprocess.DEVNULL)

    def start(self):
        options = f"-p {self.port} -c listen_addresses=127.0.0.1 -c unix_socket_directories='' -c fsync={self.fsync}"
        self.run("pg_ctl", "start", "--wait", "-o", options, "-l", f"{self.folder}/log")

    def stop(self, mode="fast"):
        self.run("pg_ctl", "stop", "--wait", "-m", mode)

    def url(self, name):
        return f"postgresql://sayso@127.0.0.1:{self.port}/{name}"

    def new_schema(self):
        """As empty as a new database, which is some 300 files to copy and delete."""
        name = f"store{next(self.names)}"
        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            connection.execute(f"CREATE SCHEMA {name}")
        return f"{self.url('postgres')}?options=-csearch_path%3D{name}"

    def new_database(self, options=""):
        name = f"store{next(self.names)}"
        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name} {options}")
        return self.url(name)


@contextmanager
def running(*, fsync=True):
    with tempfile.TemporaryDirectory(prefix="sayso-postgres-") as folder:
        server = Postgres(folder, fsync)
        server.start()
        try:
            yield server
        finally:
            server.stop("immediate")  # with no checkpoint of files that are about to be deleted
