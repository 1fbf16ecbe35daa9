#!/usr/bin/env python3
"""Holds that nvcc refuses each way to a host-only `support` from device code.

The arguments are the compiler's command, to which the source is added.
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

# The front end sees these in a kernel, and names the function.
DIRECT = [
    "bounds(s).max.x",
    "intersects(s, ball)",
    "distance(ball, at(s, pose)).distance",
    "contact(ball, minkowski_sum(ball, at(s, pose))).count",
    "raycast(s, {p, p}).t",
    "closest_point(s, p).distance",
    "signed_distance(s, p)",
    "contains(s, p)",
    "time_of_impact(ball, moving(s, pose, pose)).time",
]
# Only ptxas sees these.
INDIRECT = [
    "is_valid(s)",
    "support(at(s, pose), p).x",
    "support(minkowski_sum(ball, s), p).x",
    "span_inside(Line<double>{p, p}, s).enter",
    "intersects(s, ball, {.margin = p.x})",
    "in_a_helper(s, ball)",
]
START = """
#include <abut/abut.hpp>
using namespace abut;
template <class S>
__host__ __device__ bool in_a_helper(const S& s, Sphere<double> b) { return intersects(s, b); }
"""
CASE = """
struct Own{k} {{}};
{marks} Vec3<double> support(const Own{k}&, const Vec3<double>& d) {{ return d; }}
__global__ void caller{k}(Own{k} s, Sphere<double> ball, Pose<double> pose, Vec3<double> p,
                          double* out) {{ *out = {call}; }}
"""


def complaints(calls, stage):
    """What the compiler says of each call, on a plain and on a constexpr `support`."""
    cases = [(marks, call) for marks in ("inline", "constexpr") for call in calls]
    text = "".join(CASE.format(k=k, marks=m, call=c) for k, (m, c) in enumerate(cases))
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "host_only.cu")
        source.write_text(START + text)
        command = [*sys.argv[1:], stage, source, "-o", source.with_suffix(".out")]
        return subprocess.run(command, capture_output=True, text=True).stderr


def main() -> None:
    report = complaints(DIRECT, "-ptx")
    refused = set(re.findall(r'error: calling .*"support.*"caller(\d+)"', report))
    if len(refused) != 2 * len(DIRECT):
        sys.exit(f"only the direct calls {sorted(refused)} were refused:\n{report}")
    report = complaints(INDIRECT, "-cubin")
    count = len(re.findall(r"error.*support_of_this_shape_must_be_a_device_function", report))
    if count != 2 * len(INDIRECT):
        sys.exit(f"{count} indirect calls were refused:\n{report}")


if __name__ == "__main__":
    main()
