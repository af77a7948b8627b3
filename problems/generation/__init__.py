"""From the case plan to tests. See docs/generation.md.

`making.generate` is the step, `result.apply` puts its result into a problem, and `keys.why_due` says
whether it needs to run.
"""
