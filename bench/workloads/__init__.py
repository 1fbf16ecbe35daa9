"""The generators of the workloads. make_workloads.py describes their files."""
