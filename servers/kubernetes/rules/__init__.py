"""One module per family of faults. A rule is a pure function from the context to a fault."""
