readings:
  connections:
    title: {en: open connections, zh: 当前连接数}
    expr: max by ($target) (gnatsd_varz_connections)
  memory:
    title: {en: memory in use, zh: 已用内存}
    expr: max by ($target) (gnatsd_varz_mem)
    unit: bytes
  pending:
    title: {en: messages waiting, zh: 待消费消息}
    expr: sum by ($target, stream_name, consumer_name) (jetstream_consumer_num_pending)
    words: queue consumer deep depth length lag
  slow_consumers:
    title: {en: slow consumers, zh: 慢消费者}
    expr: max by ($target) (gnatsd_varz_slow_consumers)
  unacked:
    title: {en: messages not yet acknowledged, zh: 未确认消息}
    expr: sum by ($target, stream_name, consumer_name) (jetstream_consumer_num_ack_pending)
    words: queue consumer unacked unacknowledged ack stream
