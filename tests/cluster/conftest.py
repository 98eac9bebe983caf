import pytest

from tests.cluster.dask_cluster import DaskCluster


@pytest.fixture(scope="package")
def _scheduler(tmp_path_factory):
    pytest.importorskip("distributed")
    cluster = DaskCluster(tmp_path_factory.mktemp("cluster"))
    cluster.workers = []
    yield cluster
    cluster.close()


@pytest.fixture
def cluster(_scheduler):
    """A scheduler with two workers. They serve one test after another, and one that a test kills is replaced."""
    alive = [worker for worker in _scheduler.workers if worker.poll() is None]
    _scheduler.workers = _scheduler.joined(*alive, *(_scheduler.worker() for _ in range(2 - len(alive))))
    yield _scheduler
    for process in _scheduler.processes[1:]:
        if process not in _scheduler.workers:
            _scheduler.stop(process)
