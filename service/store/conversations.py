"""Stored conversations. Two users who pick the same id have two conversations."""

import time

from sqlalchemy import Connection

from rootcall.service.store.sql import execute, first_text


def save_conversation(connection: Connection, conversation_id: str, owner: str | None, memory: str) -> None:
    save = """INSERT INTO conversations VALUES (:id, :owner, :now, :memory)
        ON CONFLICT (owner, id) DO UPDATE SET updated_at = :now, memory = :memory"""
    execute(connection, save, id=conversation_id, owner=owner or "", now=time.time(), memory=memory)


def load_conversation(connection: Connection, conversation_id: str, owner: str | None) -> str | None:
    """Its memory, as JSON."""
    query = "SELECT memory FROM conversations WHERE id = :id AND owner = :owner"
    return first_text(connection, query, id=conversation_id, owner=owner or "")
