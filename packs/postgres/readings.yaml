readings:
  connections:
    title: {en: open connections, zh: 当前连接数}
    expr: sum by ($target, instance) (pg_stat_database_numbackends)
    words: backends connected
  connection_limit:
    title: {en: connection limit, zh: 连接数上限}
    expr: max by ($target) (pg_settings_max_connections)
    words: setting set
  states:
    title: {en: connections by state, zh: 按状态统计的连接数}
    expr: sum by ($target, state) (pg_stat_activity_count) > 0
    words: idle active transaction queries running
  locks:
    title: {en: 'locks, by mode', zh: 按模式统计的锁}
    expr: sum by ($target, mode) (pg_locks_count) > 0
    words: held
  idle_holder:
    title: {en: age of the oldest idle transaction, zh: 最久的空闲事务的时长}
    expr: max by ($target) (pg_stat_activity_max_tx_duration{state="idle in transaction"}) > 0
    unit: s
    words: holds locks long session
  deadlocks:
    title: {en: deadlocks in the window, zh: 窗口内的死锁数}
    expr: sum by ($target) (increase(pg_stat_database_deadlocks[$window]))
  longest:
    title: {en: age of the longest open transaction, zh: 最长未结束事务的时长}
    expr: max by ($target) (pg_stat_activity_max_tx_duration)
    unit: s
    words: oldest long running query
  commits:
    title: {en: transactions committed a second, zh: 每秒提交的事务数}
    expr: sum by ($target) (rate(pg_stat_database_xact_commit[$range]))
    unit: per_s
    words: queries traffic busy
  size:
    title: {en: size on disk, zh: 磁盘占用}
    expr: max by ($target, datname) (pg_database_size_bytes{datname!~"template.*"})
    unit: bytes
    words: database data space
  lag:
    title: {en: replication lag, zh: 复制延迟}
    expr: max by ($target) ({__name__=~"pg_replication_lag|pg_replication_lag_seconds"})
    unit: s
  hits:
    title: {en: buffer cache hit ratio, zh: 缓存命中率}
    expr: sum by ($target) (rate(pg_stat_database_blks_hit[$range])) / (sum by ($target) (rate(pg_stat_database_blks_hit[$range])) + sum by ($target) (rate(pg_stat_database_blks_read[$range])) > 0)
    unit: ratio
    words: rate
  version:
    title: {en: version, zh: 版本}
    expr: max by ($target, short_version) (pg_static)
    label: short_version
    words: running
  read_only:
    title: {en: transactions are read-only by default, zh: 事务默认只读}
    states: {0: {en: "no", zh: 否}, 1: {en: "yes", zh: 是}}
    expr: max by ($target) (pg_settings_default_transaction_read_only)
    words: mode writable accept writes
  role:
    title: {en: role, zh: 角色}
    expr: max by ($target, instance) (pg_replication_is_replica)
    states: {0: {en: primary, zh: 主库}, 1: {en: replica, zh: 从库}}
    words: host server node
  labelled_role:
    title: {en: 'role, by its label', zh: 按标签的角色}
    expr: >-
      0 * max by ($target, instance) (pg_up{role=~"primary|master"})
      or 1 + 0 * max by ($target, instance) (pg_up{role=~"replica|standby"})
    states: {0: {en: primary, zh: 主库}, 1: {en: replica, zh: 从库}}
    words: host server node
