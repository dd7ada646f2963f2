import hashlib
from unittest import mock

from iw4l_converter.bake import workers
from iw4l_converter.bake.bake import bake
from iw4l_converter.install.discovery import find_install


class Log:
    """Notes the jobs that a bake runs."""

    def __init__(self):
        self.jobs = []

    def begin(self, title, jobs):
        self.jobs += [job.label for job in jobs]

    def finish(self, job):
        pass

    def tell(self, message):
        pass


def jobs_of_bake(game, root, zones=(), **options):
    """They run in this process, since starting a worker takes longer than the work."""
    log = Log()
    with mock.patch.object(workers._Worker, "run", lambda _, job: job.work()):
        bake(find_install(game, zones), root, log, gltf=False, jobs=1, **options)
    return sorted(log.jobs)


def contents(folder):
    """Every file's hash, but for the memo of the install's paths and times."""
    files = [path for path in folder.rglob("*") if path.is_file() and path.name != "digests.json"]
    return {path.relative_to(folder): hashlib.sha256(path.read_bytes()).hexdigest() for path in files}


def stamps(folder):
    return {path: (path.stat().st_ino, path.stat().st_mtime_ns) for path in folder.rglob("*")}


def flip_middle_byte(path):
    content = bytearray(path.read_bytes())
    content[len(content) // 2] ^= 0xFF
    path.write_bytes(content)
