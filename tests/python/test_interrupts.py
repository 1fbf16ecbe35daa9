"""A signal stops a single long call. Each would run for minutes, so none is timed."""

import signal

import numpy as np
import pytest

import abut


class StoppedError(Exception):
    pass


def stop(*_):
    raise StoppedError


def tube(radius, half_height, sides, closed=False):
    angles = 2 * np.pi * np.arange(sides) / sides
    ring = radius * np.c_[np.cos(angles), np.sin(angles)]
    ends = [np.c_[ring, np.full(sides, z)] for z in (-half_height, half_height)]
    vertices = np.concatenate([*ends, [[0, 0, -half_height], [0, 0, half_height]]])
    i = np.arange(sides)
    j = (i + 1) % sides
    faces = [np.c_[i, j, j + sides], np.c_[i, j + sides, i + sides]]
    if closed:
        faces += [
            np.c_[j, i, 0 * i + 2 * sides],
            np.c_[i + sides, j + sides, 0 * i + 2 * sides + 1],
        ]
    return abut.Mesh(vertices, np.concatenate(faces))


def turning_shaft(threads):
    bore, shaft = tube(10.001, 10, 8192), tube(9.999, 20, 8192, closed=True)
    turn = abut.pose([0, 0, 0], [np.cos(1.5), 0, 0, np.sin(1.5)])
    return lambda: abut.time_of_impact(bore, shaft.moving(abut.pose(), turn), threads=threads)


def nested_compounds(threads):
    shape = abut.Sphere(1)
    for _ in range(40):
        shape = abut.Compound([shape, shape])
    return lambda: abut.distance(shape, abut.Point((5, 0, 0)), threads=threads)


def check_of_nested_compounds(threads):
    shape = abut.Box((1, 1, 1))
    for _ in range(40):
        shape = abut.Compound([shape, shape])
    return lambda: abut.check([shape, abut.Sphere(1, (1.5, 0, 0))], threads=threads)


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("prepare", [turning_shaft, nested_compounds, check_of_nested_compounds])
def test_a_signal_stops_a_single_call(prepare, threads):
    call = prepare(threads)
    before = signal.signal(signal.SIGALRM, stop)
    try:
        signal.setitimer(signal.ITIMER_REAL, 0.05)
        with pytest.raises(StoppedError):
            call()
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, before)
    assert abut.intersects(abut.Sphere(1), abut.Point((0, 0, 0)))
