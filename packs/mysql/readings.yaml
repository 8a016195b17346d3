readings:
  connections:
    title: {en: open connections, zh: 当前连接数}
    expr: max by ($target, instance) (mysql_global_status_threads_connected)
    words: connected threads
  connection_limit:
    title: {en: connection limit, zh: 连接数上限}
    expr: max by ($target, instance) (mysql_global_variables_max_connections)
    words: setting set
  running:
    title: {en: queries running, zh: 正在执行的查询}
    expr: max by ($target, instance) (mysql_global_status_threads_running)
    words: threads active
  queries:
    title: {en: queries a second, zh: 每秒查询数}
    expr: sum by ($target, instance) (rate(mysql_global_status_questions[$range]))
    unit: per_s
    words: traffic requests busy
  slow:
    title: {en: slow queries in the window, zh: 窗口内的慢查询数}
    expr: sum by ($target, instance) (increase(mysql_global_status_slow_queries[$window]))
  lock_waits:
    title: {en: transactions waiting for a row lock, zh: 等待行锁的事务}
    expr: max by ($target, instance) (mysql_global_status_innodb_row_lock_current_waits)
    words: queries
  deadlocks:
    title: {en: deadlocks in the window, zh: 窗口内的死锁数}
    expr: sum by ($target, instance) (increase(mysql_global_status_innodb_deadlocks[$window]))
  lag:
    title: {en: replication lag, zh: 复制延迟}
    expr: max by ($target, instance) (mysql_slave_status_seconds_behind_master)
    unit: s
  memory:
    title: {en: memory in use, zh: 已用内存}
    expr: max by ($target, instance) (mysql_global_status_memory_used)
    unit: bytes
  uptime:
    title: {en: uptime, zh: 运行时长}
    expr: max by ($target, instance) (mysql_global_status_uptime)
    unit: s
    needs: uptime boot reboot restart running up since start
    words: long running up since started start
  read_only:
    title: {en: mode, zh: 模式}
    states: {0: {en: writable, zh: 可写}, 1: {en: read-only, zh: 只读}}
    expr: max by ($target, instance) (mysql_global_variables_read_only)
    words: mode writable accept writes
  replicating:
    title: {en: replication, zh: 复制}
    states: {0: {en: stopped, zh: 已停止}, 1: {en: running, zh: 正在运行}}
    expr: min by ($target, instance) (mysql_slave_status_slave_io_running) * min by ($target, instance) (mysql_slave_status_slave_sql_running)
    words: threads stopped broken lag  # a replica that has stopped gives no lag
  buffer_pool:
    title: {en: InnoDB buffer pool size, zh: InnoDB 缓冲池大小}
    expr: max by ($target, instance) (mysql_global_variables_innodb_buffer_pool_size)
    unit: bytes
    words: innodb
  role:
    title: {en: role, zh: 角色}
    expr: >-
      0 * max by ($target, instance) (mysql_global_status_uptime) + 1 + 0 * max by ($target, instance) (mysql_slave_status_slave_io_running)
      or 0 * max by ($target, instance) (mysql_global_status_uptime)
    states: {0: {en: primary, zh: 主库}, 1: {en: replica, zh: 从库}}
    words: host server node
  statements:
    title: {en: 'by command, statements a second', zh: 按命令统计的每秒语句数}
    expr: sum by ($target, instance, command) (rate(mysql_global_status_commands_total{command=~"select|insert|update|delete|commit|rollback"}[$range]))
    unit: per_s
    words: select insert update delete commit rollback
