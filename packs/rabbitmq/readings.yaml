readings:
  ready:
    title: {en: messages waiting, zh: 待消费消息}
    expr: sum by ($target, queue) (rabbitmq_queue_messages_ready)
    words: queue ready deep depth long longest length size backed backing up
  unacked:
    title: {en: messages not yet acknowledged, zh: 未确认消息}
    expr: sum by ($target, queue) (rabbitmq_queue_messages_unacked)
    words: queue unacked unacknowledged
  consumers:
    title: {en: consumers, zh: 消费者数}
    expr: sum by ($target, queue) (rabbitmq_queue_consumers)
    words: queue attached
  connections:
    title: {en: open connections, zh: 当前连接数}
    expr: max by ($target) (rabbitmq_connections)
  memory:
    title: {en: memory in use, zh: 已用内存}
    expr: max by ($target) (rabbitmq_process_resident_memory_bytes)
    unit: bytes
  disk:
    title: {en: free disk space, zh: 剩余磁盘空间}
    expr: max by ($target) (rabbitmq_disk_space_available_bytes)
    unit: bytes
  version:
    title: {en: version, zh: 版本}
    expr: max by ($target, rabbitmq_version) (rabbitmq_build_info)
    label: rabbitmq_version
    words: running
  memory_limit:
    title: {en: memory limit (high watermark), zh: 内存上限（高水位）}
    expr: max by ($target) (rabbitmq_resident_memory_limit_bytes)
    unit: bytes
  published:
    title: {en: messages published a second, zh: 每秒发布的消息数}
    expr: sum by ($target) (rate(rabbitmq_global_messages_received_total[$range]))
    unit: per_s
    words: received
  alarms:
    title: {en: 'alarms raised (memory, disk, descriptors)', zh: 已触发的告警（内存、磁盘、描述符）}
    expr: >-
      sum by ($target) (rabbitmq_alarms_free_disk_space_watermark + rabbitmq_alarms_memory_used_watermark + rabbitmq_alarms_file_descriptor_limit)
    needs: alarm
