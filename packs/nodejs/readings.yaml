readings:
  heap:
    title: {en: heap in use, zh: 已用堆内存}
    expr: max by ($target, instance) (nodejs_heap_size_used_bytes)
    unit: bytes
  loop:
    title: {en: event loop lag (p99), zh: 事件循环延迟（p99）}
    expr: max by ($target, instance) (nodejs_eventloop_lag_p99_seconds)
    unit: s
    words: latency
  runtime:
    title: {en: version of the Node.js runtime, zh: Node.js 版本}
    expr: max by ($target, version) (nodejs_version_info)
    label: version
    needs: node nodejs js runtime
    words: nodejs running
