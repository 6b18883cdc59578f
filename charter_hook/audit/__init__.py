"""`audit`: ask a model which decisions a change breaks.

`audit.py` shows the order: choose the `rules` and the `files`, reuse `verdicts`, cut the rest into `chunks`, ask the
model with a `prompt`, apply the `waivers`, and give a `result`.
"""
