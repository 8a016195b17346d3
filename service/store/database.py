"""The host's database, and the steps that build its shape. Its schema version is the number of steps it has had."""

from rootcall.files.database import VersionedDatabase

# Append only: a released step is never edited. Each is SQL that SQLite and PostgreSQL both accept.
# Times are seconds since the epoch, and documents are JSON text.
MIGRATIONS: list[tuple[str, ...]] = [
    (
        """CREATE TABLE reports (
            id TEXT NOT NULL,
            owner TEXT NOT NULL,
            created_at DOUBLE PRECISION NOT NULL,
            report TEXT NOT NULL,
            evidence TEXT NOT NULL,
            PRIMARY KEY (owner, id)
        )""",
        "CREATE INDEX reports_by_time ON reports (owner, created_at)",
        """CREATE TABLE conversations (
            id TEXT NOT NULL,
            owner TEXT NOT NULL,
            updated_at DOUBLE PRECISION NOT NULL,
            memory TEXT NOT NULL,
            PRIMARY KEY (owner, id)
        )""",
    ),
    (
        """CREATE TABLE incidents (
            id TEXT PRIMARY KEY,
            state TEXT NOT NULL,
            revision INTEGER NOT NULL,
            created_at DOUBLE PRECISION NOT NULL,
            updated_at DOUBLE PRECISION NOT NULL,
            incident TEXT NOT NULL
        )""",
        "CREATE INDEX incidents_by_state ON incidents (state)",
        "CREATE INDEX incidents_by_time ON incidents (created_at)",
        """CREATE TABLE timeline (
            incident_id TEXT NOT NULL REFERENCES incidents (id) ON DELETE CASCADE,
            seq INTEGER NOT NULL,
            once TEXT,
            entry TEXT NOT NULL,
            PRIMARY KEY (incident_id, seq),
            UNIQUE (incident_id, once)
        )""",
        """CREATE TABLE alerts (
            id TEXT PRIMARY KEY,
            incident_id TEXT NOT NULL REFERENCES incidents (id) ON DELETE CASCADE,
            fingerprint TEXT NOT NULL,
            latest INTEGER NOT NULL,
            firing INTEGER NOT NULL,
            heard_at DOUBLE PRECISION NOT NULL,
            alert TEXT NOT NULL
        )""",
        "CREATE INDEX alerts_by_incident ON alerts (incident_id)",
        "CREATE UNIQUE INDEX alerts_by_fingerprint ON alerts (fingerprint) WHERE latest = 1",
        """CREATE TABLE alert_series (
            alert_id TEXT NOT NULL REFERENCES alerts (id) ON DELETE CASCADE,
            series TEXT NOT NULL,
            started_at DOUBLE PRECISION NOT NULL,
            resolved_at DOUBLE PRECISION,
            PRIMARY KEY (alert_id, series)
        )""",
        """CREATE TABLE changes (
            id TEXT PRIMARY KEY,
            at DOUBLE PRECISION NOT NULL,
            received_at DOUBLE PRECISION NOT NULL,
            change TEXT NOT NULL
        )""",
        "CREATE INDEX changes_by_time ON changes (at)",
        """CREATE TABLE progress (
            incident_id TEXT PRIMARY KEY REFERENCES incidents (id) ON DELETE CASCADE,
            turn INTEGER NOT NULL,
            revision INTEGER NOT NULL,
            due_at DOUBLE PRECISION,
            document TEXT NOT NULL
        )""",
        "CREATE INDEX progress_by_time ON progress (due_at)",
        "CREATE TABLE workers (id TEXT PRIMARY KEY, beats BIGINT NOT NULL)",
        """CREATE TABLE deliveries (
            lane TEXT NOT NULL,
            incident TEXT NOT NULL,
            key TEXT NOT NULL,
            message TEXT NOT NULL,
            state TEXT NOT NULL,
            attempts INTEGER NOT NULL,
            reference TEXT,
            created_at DOUBLE PRECISION NOT NULL,
            due_at DOUBLE PRECISION NOT NULL,
            PRIMARY KEY (lane, incident, key)
        )""",
        "CREATE INDEX deliveries_by_state ON deliveries (state, lane, created_at)",
        "CREATE INDEX deliveries_by_incident ON deliveries (incident)",
        "CREATE INDEX deliveries_by_reference ON deliveries (reference)",
        "CREATE TABLE lanes (name TEXT PRIMARY KEY, holder TEXT, free_at DOUBLE PRECISION NOT NULL)",
    ),
    (
        """CREATE TABLE watches (
            id TEXT PRIMARY KEY REFERENCES changes (id) ON DELETE CASCADE,
            due_at DOUBLE PRECISION NOT NULL,
            ends_at DOUBLE PRECISION NOT NULL,
            failures INTEGER NOT NULL,
            holder TEXT
        )""",
        """CREATE TABLE risks (
            key TEXT PRIMARY KEY,
            first_seen DOUBLE PRECISION NOT NULL,
            last_seen DOUBLE PRECISION NOT NULL
        )""",
    ),
]


class Database(VersionedDatabase):
    file_name = "rootcall.db"
    version_table = "schema_version"
    migrations = MIGRATIONS
