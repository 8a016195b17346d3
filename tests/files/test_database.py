from contextlib import closing

import pytest
from sqlalchemy import exc
from sqlalchemy.pool import QueuePool

from rootcall.schema.errors import DownError
from rootcall.service.store.database import Database


def test_a_pool_with_no_free_connection_is_a_database_that_is_down(tmp_path, monkeypatch):
    def exhausted(_):
        raise exc.TimeoutError

    with closing(Database.open(tmp_path)) as database:
        monkeypatch.setattr(QueuePool, "connect", exhausted)
        with pytest.raises(DownError, match="in use"), database.transaction():
            pass
