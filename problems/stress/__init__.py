"""Compares a solution with a trusted one on many small inputs. See docs/stress.md.

`running.stress` is the step, and `profiles` says which commands it runs.
"""
