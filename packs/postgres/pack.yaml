title: PostgreSQL
kind: database
names: [postgres, postgresql, pg, pgsql]
log_paths: [/var/log/postgresql/postgresql*.log, /var/lib/pgsql/data/log/*.log]
ports: 5432
recognised_by: [pg_up, pg_settings_port]
address_labels: server
exporter: true
prefixes: pg_
clients: ['psycopg\d?', asyncpg, org\.postgresql, 'node_modules/pg(?:-pool|-protocol)?', Npgsql, 'pq: ', pgx, pgconn, 'PG::\w+']

formats:
  - name: PostgreSQL's details
    pattern: '%{ISO:time} \[\d+(?:-\d+)?\]:? (?:\S+ )?(?P<message>(?:DETAIL|HINT|STATEMENT|CONTEXT|QUERY):  )'
    continues: true
  - name: PostgreSQL
    pattern: '%{ISO:time} \[\d+(?:-\d+)?\]:? (?:(?:\S+ )?(?=LOG:)|\S*[@=]\S* )(?P<level>LOG|NOTICE|WARNING|ERROR|FATAL|PANIC):  '
    # FATAL ends one session; PANIC ends the server.
    levels: {LOG: info, FATAL: error}
    examples: ["2026-03-01 10:00:00.591 UTC [9379] app@orders FATAL:  sorry, too many clients already"]

metrics:
  - {metric: pg_up, signal: up}
  - {metric: pg_postmaster_start_time_seconds, signal: restarts}

checks:
  connections:
    expr: >-
      max by ($target) (
        sum by ($target, instance, server) (pg_stat_activity_count)
        / max by ($target, instance, server) (pg_settings_max_connections)
      )
    unit: ratio
    above: 0.85
    forecast: share
    why: A few slots are reserved for superusers, so clients are refused before the count reaches the limit.
    says:
      en: It uses {value} of max_connections.
      zh: 它已用掉 max_connections 的 {value}。
    cause: connections_exhausted
  exclusive_lock:
    expr: >-
      sum by ($target) (pg_locks_count{mode=~"(access)?exclusivelock|share(rowexclusive)?lock"})
      and on ($target) (max by ($target) (pg_stat_activity_max_tx_duration) > 5)
      and on ($target) (sum by ($target) (pg_stat_activity_count{state="active"}) > 3)
    unit: count
    above: 0
    for: 15s
    why: A lock that shuts others out is normal for milliseconds, and not while sessions pile up behind an old transaction.
    says:
      en: "Locks that block other sessions stay held while queries pile up: {value}."
      zh: 阻塞其他会话的锁一直未释放，查询不断堆积：{value}。
    cause: lock_contention
  read_only:
    expr: max by ($target) (pg_settings_default_transaction_read_only)
    unit: count
    above: 0
    why: Every new transaction is then read-only.
    says:
      en: default_transaction_read_only is {value}.
      zh: default_transaction_read_only 为 {value}。
    cause: read_only
  sequential_scans:
    expr: >-
      sum by ($target) (rate(pg_stat_database_tup_returned[$range]))
      / (sum by ($target) (rate(pg_stat_database_tup_fetched[$range])) + 100)
      and on ($target) (sum by ($target) (rate(pg_stat_database_tup_returned[$range])) > 50000)
    unit: count
    above: 50
    rises: 10
    for: 25s
    why: Index scans fetch the rows that they read; sequential scans read far more. A dump does so for a moment only.
    says:
      en: It reads {value} rows by sequential scan for each one that it fetches by index.
      zh: 它每通过索引读取一行，就要顺序扫描 {value} 行。
    cause: missing_index
  replica_lag:
    expr: max by ($target) ({__name__=~"pg_replication_lag(_seconds)?"})
    unit: s
    above: 20
    why: The figure also grows while the primary is idle, though seldom this far on a system in use.
    says:
      en: The replica is {value} behind.
      zh: 从库落后 {value}。
    cause: replication_lag
  deadlocks:
    expr: sum by ($target) (rate(pg_stat_database_deadlocks[$range]))
    unit: per_s
    above: 0.05
    why: One now and then is retried; three a minute is a pattern.
    says:
      en: Deadlocks come at {value}.
      zh: 死锁以 {value} 的速率发生。
    cause: lock_contention

errors:
  connections:
    match: ['sorry, too many clients already', remaining connection slots are reserved, 'too many connections for (?:role|database)']
    cause: connections_exhausted
  lock:
    match: ['still waiting for \w+Lock', canceling statement due to lock timeout, 'could not obtain lock on (?:row|relation)', deadlock detected]
    cause: lock_contention
  read_only: {match: 'cannot execute [A-Z ]+ in a read-only transaction', cause: read_only}
  disk_full: {match: 'could not (?:extend|write to) file.{0,200}No space left on device', cause: disk_full}
  schema:
    match: ['(?:column|relation) \\?"?[\w.]+\\?"? (?:of relation \S+ )?does not exist']
    cause: schema_change
  password:
    match: [password authentication failed for user, no pg_hba.conf entry for, 'role \S+ (?:does not exist|is not permitted to log in)']
    fault: caller
    cause: wrong_credentials
  database: {match: 'database \S+ does not exist', fault: caller, cause: wrong_name}
  grant: {match: 'permission denied for (?:table|relation|schema|sequence)', cause: revoked}
  not_ready: {match: 'the database system is (?:shutting down|starting up|in recovery mode|not yet accepting)', cause: down}
  statement_timeout: {match: canceling statement due to statement timeout, cause: slow_queries}
  slow_statement: {match: '^duration: [\d.]+ ms +(?:statement|execute)', own: true, cause: slow_queries}

harmless:
  - terminating connection due to administrator command
  - canceling (?:autovacuum task|statement due to user request)
  - connection to client lost
  - terminating (?:autovacuum process|walreceiver process|background worker|logical replication)

events:
  start: {match: 'database system is ready to accept', kind: start}
  stop: {match: 'database system is shut down', kind: stop}
  listen: {match: 'listening on IPv4 address \S+, port (?P<port>\d+)', kind: listen}
  reload: {match: 'received SIGHUP, reloading', kind: reload}
  setting: {match: 'parameter \S+ changed to', kind: config}
  schema: {match: 'statement: (?:DROP|ALTER) (?:INDEX|TABLE|VIEW)', kind: schema}
  failover: {match: 'received promote request', kind: failover}

causes:
  connections_exhausted:
    shows: [fail]
    caused_by: [lock_contention]
    title: {en: "it refuses new clients: it has reached max_connections", zh: 拒绝新的客户端：已达到 max_connections}
    next_step:
      en: "`SELECT usename, state, count(*) FROM pg_stat_activity GROUP BY 1, 2` shows who holds them; end idle ones with `pg_terminate_backend`."
      zh: 用 `SELECT usename, state, count(*) FROM pg_stat_activity GROUP BY 1, 2` 查看占用者；用 `pg_terminate_backend` 结束空闲连接。
  lock_contention:
    title: {en: its queries wait for a lock, zh: 查询在等待锁}
    next_step:
      en: "`SELECT pid, pg_blocking_pids(pid), query FROM pg_stat_activity` shows who holds it; end that session with `pg_terminate_backend`."
      zh: 用 `SELECT pid, pg_blocking_pids(pid), query FROM pg_stat_activity` 找到持锁者；用 `pg_terminate_backend` 结束该会话。
  read_only:
    shows: [fail]
    or_caller: wrong_address
    title: {en: "it refuses writes: it is read-only", zh: 拒绝写入：处于只读状态}
    next_step:
      en: If `pg_is_in_recovery()` is true, send writes to the primary. Otherwise `ALTER SYSTEM RESET default_transaction_read_only`, and reload.
      zh: 若 `pg_is_in_recovery()` 为真，请把写请求发往主库；否则执行 `ALTER SYSTEM RESET default_transaction_read_only` 并重新加载。
  missing_index:
    or_neighbour: true
    title: {en: "its queries scan whole tables, as when an index is missing", zh: 查询在做全表扫描，可能缺少索引}
    next_step:
      en: "`seq_tup_read` in `pg_stat_user_tables` names the table. Confirm with `EXPLAIN`, then `CREATE INDEX CONCURRENTLY`."
      zh: 从 `pg_stat_user_tables` 的 `seq_tup_read` 找到该表。用 `EXPLAIN` 确认后执行 `CREATE INDEX CONCURRENTLY`。
  revoked:
    reported_as: permission_denied
    category: configuration
    shows: [fail]
    or_caller: bad_deploy
    title: {en: it denies a client permission for a table, zh: 拒绝了客户端对某张表的访问权限}
    next_step: {en: '`\dp` shows the grants; restore them with `GRANT`.', zh: '用 `\dp` 查看授权；用 `GRANT` 恢复。'}
