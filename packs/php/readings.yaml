readings:
  busy:
    title: {en: busy workers, zh: 忙碌的 worker}
    expr: sum by ($target) (phpfpm_active_processes)
    words: php fpm active processes children
  idle:
    title: {en: idle workers, zh: 空闲的 worker}
    expr: sum by ($target) (phpfpm_idle_processes)
    words: php fpm free processes children
  waiting:
    title: {en: requests waiting for a worker, zh: 等待 worker 的请求}
    expr: sum by ($target) (phpfpm_listen_queue)
    words: php fpm listen queue long length
  workers:
    title: {en: workers in all, zh: 工作进程总数}
    expr: sum by ($target) (phpfpm_total_processes)
    words: php fpm processes children
  limit_reached:
    title: {en: times that it reached max_children, zh: 达到 max_children 的次数}
    expr: sum by ($target) (phpfpm_max_children_reached)
    words: php fpm workers hit
