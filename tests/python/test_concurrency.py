import os
import threading

import pytest
from helpers import assert_same

import abut

# A batch that would take many minutes, on little memory.
ENDLESS = """
    points = np.random.default_rng(1).normal(size=(6000, 3))
    soup = abut.Mesh(points, np.arange(6000).reshape(-1, 3))
    here, there = abut.pose(points[:, None] * 1e-3), abut.pose(points * 1e-3 + [0, 0, 9])
    def endless(threads=None):
        abut.intersects(soup.at(here), soup.at(there), margin=3, threads=threads)
"""


def test_results_do_not_depend_on_the_threads(ball, random_poses):
    placed = ball.at(random_poses(300))
    assert_same(abut.distance(ball, placed, threads=1), abut.distance(ball, placed, threads=2))


@pytest.mark.skipif(
    not os.path.isdir("/proc/self/task"), reason="counts threads as Linux lists them"
)
def test_threads_are_started_only_when_allowed(run_python):
    printed = run_python("""
        import os
        count = lambda: len(os.listdir("/proc/self/task"))
        before, points = count(), np.zeros((1_000_000, 3))
        abut.contains(abut.Sphere(1), points, threads=1)
        print(count() - before)
        abut.contains(abut.Sphere(1), points)
        print(count() > before or len(os.sched_getaffinity(0)) == 1)
    """)
    assert printed.split() == ["0", "True"]


@pytest.mark.parametrize("threads", [1, None])
def test_ctrl_c_stops_a_batch(run_python, threads):
    # The timer's thread can only send the signal if the batch has released the GIL.
    program = f"""
    import os, signal, threading
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
    try:
        endless({threads})
    except KeyboardInterrupt:
        print("stopped", abut.contains(abut.Sphere(1), np.zeros((9, 3))).sum())
    """
    assert run_python(ENDLESS + program) == "stopped 9"


def test_exit_while_a_daemon_thread_runs_a_batch(run_python):
    program = """
    import threading, time
    threading.Thread(target=endless, daemon=True).start()
    time.sleep(0.2)
    class Slow:
        def __del__(self, sleep=time.sleep):
            sleep(0.3)
    kept = Slow()
    print("done")
    """
    assert run_python(ENDLESS + program) == "done"


def test_python_threads_share_a_mesh(ball, rng):
    fresh, points = abut.Mesh(ball.vertices, ball.triangles), rng.normal(size=(2000, 3))
    found = []
    threads = [
        threading.Thread(target=lambda: found.append(abut.signed_distance(fresh, points)))
        for _ in range(4)
    ]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert_same(found, [abut.signed_distance(ball, points)] * 4)


@pytest.mark.parametrize("method", ["spawn", "fork"])
def test_multiprocessing(run_python, pump_path, method):
    printed = run_python(f"""
        import multiprocessing
        if __name__ == "__main__":
            mesh = abut.load_mesh({str(pump_path)!r})
            points = np.random.default_rng(1).uniform(-50, 50, (4, 5000, 3))
            wanted = abut.signed_distance(mesh, points)  # starts the threads before the fork
            with multiprocessing.get_context({method!r}).Pool(2) as pool:
                found = pool.starmap(abut.signed_distance, [(mesh, part) for part in points])
            print(np.array_equal(found, wanted))
    """)
    assert printed == "True"
