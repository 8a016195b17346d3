title: Node.js
kind: runtime

checks:
  event_loop:
    expr: max by ($target) (nodejs_eventloop_lag_max_seconds) and on ($target) (rate(process_cpu_seconds_total[$range]) > 0.05)
    unit: s
    above: 0.15
    rises: 4
    for: 20s
    why: Every request waits this long. A busy machine delays an idle process too, so it must be using CPU.
    says:
      en: Its event loop is blocked for up to {value} at a time.
      zh: 其事件循环单次被阻塞最长达 {value}。
    cause: event_loop_blocked

errors:
  heap: {match: JavaScript heap out of memory, fault: writer, cause: heap_full}
  pool: {match: ['timeout exceeded when trying to connect', 'Knex: Timeout acquiring a connection'], fault: writer, cause: pool_exhausted}
  start: {match: ["Cannot find (?:module|package) '"], fault: writer, cause: cannot_start}
  data: {match: ['Cannot (?:read|destructure) propert(?:y|ies)', is not iterable], fault: writer, cause: unexpected_data}
  defect:
    match: ['Cannot set propert(?:y|ies)', 'is not (?:a function|defined)', Maximum call stack size exceeded]
    fault: writer
    cause: code_defect

causes:
  event_loop_blocked:
    reported_as: slow_code
    category: application
    title: {en: its code blocks the event loop, zh: 其代码阻塞了事件循环}
    next_step:
      en: Profile it with `node --cpu-prof`, and move the synchronous work off the loop.
      zh: 用 `node --cpu-prof` 分析，并把同步任务移出事件循环。
  heap_full:
    reported_as: memory_exhaustion
    category: application
    kind: memory_saturation
    title: {en: "it is out of memory: its heap is full", zh: 内存耗尽：堆已满}
    next_step:
      en: Run it with `--heapsnapshot-near-heap-limit=1`; raise `--max-old-space-size` to buy time.
      zh: 加上 `--heapsnapshot-near-heap-limit=1` 运行；可调高 `--max-old-space-size` 争取时间。
