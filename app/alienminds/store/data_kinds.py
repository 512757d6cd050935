"""The kinds of participant whose data are kept apart. This imports nothing, so that --help can list them."""

DATA_KINDS = ("real", "preview", "simulated")
