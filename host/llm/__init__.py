"""The planner, specialists, arbiter and reporter, with a model. `run.improve` is the way in.

The model chooses where to look and says what a result means. Whether that changes the verdict is decided by code.
"""
