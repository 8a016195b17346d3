readings:
  connections:
    title: {en: connected clients, zh: 已连接的客户端}
    expr: max by ($target) (redis_connected_clients)
    words: open
  connection_limit:
    title: {en: client limit (maxclients), zh: 客户端上限}
    expr: max by ($target) (redis_config_maxclients)
    words: setting set
  unacknowledged:
    title: {en: messages of a stream that wait to be acknowledged, zh: 流中等待确认的消息数}
    expr: max by ($target, stream, group) (redis_stream_group_messages_pending)
    words: queue consumer
  memory:
    title: {en: memory in use, zh: 已用内存}
    expr: max by ($target) (redis_memory_used_bytes)
    unit: bytes
    words: consume
  memory_limit:
    title: {en: memory limit (maxmemory; 0 is none), zh: 内存上限（maxmemory，0 表示不限）}
    expr: max by ($target) (redis_memory_max_bytes)
    unit: bytes
    words: setting set
  memory_share:
    title: {en: share of maxmemory in use, zh: maxmemory 使用率}
    expr: max by ($target) (redis_memory_used_bytes) / max by ($target) (redis_memory_max_bytes > 0)
    unit: ratio
    words: memory limit close near
  policy:
    title: {en: eviction policy, zh: 淘汰策略}
    expr: max by ($target, maxmemory_policy) (redis_instance_info)
    label: maxmemory_policy
    words: maxmemory
  role:
    title: {en: role, zh: 角色}
    expr: max by ($target, role) (redis_instance_info)
    label: role
    words: master primary replica
  keys:
    title: {en: keys, zh: 键数量}
    expr: sum by ($target) (redis_db_keys)
    words: stored hold
  lists:
    title: {en: length of watched keys, zh: 被监控键的长度}
    expr: max by ($target, key) (redis_key_size)
    words: queue list long deep depth size messages jobs waiting items
  evicted:
    title: {en: keys evicted in the window, zh: 窗口内被淘汰的键}
    expr: sum by ($target) (increase(redis_evicted_keys_total[$window]))
  commands:
    title: {en: commands a second, zh: 每秒命令数}
    expr: sum by ($target) (rate(redis_commands_processed_total[$range]))
    unit: per_s
    words: operations ops requests traffic process handle busy
  hits:
    title: {en: cache hit ratio, zh: 缓存命中率}
    expr: sum by ($target) (rate(redis_keyspace_hits_total[$range])) / (sum by ($target) (rate(redis_keyspace_hits_total[$range])) + sum by ($target) (rate(redis_keyspace_misses_total[$range])) > 0)
    unit: ratio
    words: rate
  cpu:
    title: {en: CPU in use, zh: CPU 用量}
    expr: sum by ($target) (rate(redis_cpu_user_seconds_total[$range])) + sum by ($target) (rate(redis_cpu_sys_seconds_total[$range]))
    unit: cores
  uptime:
    title: {en: uptime, zh: 运行时长}
    expr: max by ($target) (redis_uptime_in_seconds)
    unit: s
    needs: uptime boot reboot restart running up since start
    words: long running up since started start
  version:
    title: {en: version, zh: 版本}
    expr: max by ($target, redis_version) (redis_instance_info)
    label: redis_version
    words: running
