"""The host's database. `database.py` shapes and opens it, and each kind of stored thing has a file."""
