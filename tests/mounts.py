"""Running a command with a private file system in place of one folder."""

import shutil
import subprocess

import pytest

UNSHARE = ["unshare", "--user", "--map-root-user", "--mount"]


def with_empty_folder(folder, command, size="1m"):
    if not shutil.which("unshare") or subprocess.run([*UNSHARE, "true"], check=False).returncode:
        pytest.skip("this system gives no private mounts")
    script = 'mount -t tmpfs -o "size=$1" tmpfs "$2" && shift 2 && exec "$@"'
    return [*UNSHARE, "sh", "-c", script, "sh", size, folder, *command]
