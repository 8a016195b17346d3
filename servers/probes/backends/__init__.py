"""One file for each type of source. Each runs a probe, and returns a `Table`."""
