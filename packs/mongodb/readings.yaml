readings:
  connections:
    title: {en: open connections, zh: 当前连接数}
    expr: >-
      max by ($target) ({__name__=~"mongodb_connections|mongodb_ss_connections",state="current"})
      or max by ($target) (mongodb_ss_connections{conn_type="current"})
  operations:
    title: {en: operations a second, zh: 每秒操作数}
    expr: sum by ($target) (rate(mongodb_op_counters_total[$range]))
    unit: per_s
    words: ops queries requests traffic busy
  memory:
    title: {en: resident memory, zh: 常驻内存}
    expr: max by ($target) (mongodb_memory{type="resident"}) * 1048576
    unit: bytes
  uptime:
    title: {en: uptime, zh: 运行时长}
    expr: max by ($target) (mongodb_instance_uptime_seconds)
    unit: s
    needs: uptime boot reboot restart running up since start
    words: long running up since started start
  operations_by_type:
    title: {en: 'by type, operations a second', zh: 按类型统计的每秒操作数}
    expr: sum by ($target, type) (rate(mongodb_op_counters_total[$range]))
    unit: per_s
    words: ops insert update delete
  state:
    title: {en: role in the replica set, zh: 副本集角色}
    states: {1: {en: primary, zh: 主节点}, 2: {en: 'secondary, not primary', zh: 从节点}}
    expr: max by ($target, instance) (mongodb_replset_my_state)
    words: state
