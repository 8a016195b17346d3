title: The JVM
kind: runtime

checks:
  heap:
    expr: >-
      max by ($target) (jvm_memory_used_bytes{id=~".*(Old|Tenured).*"} / (jvm_memory_max_bytes > 0))
    unit: ratio
    above: 0.92
    for: 20s
    why: A collection frees the old generation, so one that stays this full holds live data.
    says:
      en: Its old generation is {value} full.
      zh: 其老年代已用 {value}。
    cause: heap_full
  collecting:
    expr: sum by ($target) (rate({__name__=~"jvm_gc_(pause|collection|duration)_seconds_sum"}[$range]))
    unit: ratio
    above: 0.25
    why: A sound heap takes a few percent.
    says:
      en: It spends {value} of its time collecting garbage.
      zh: 它有 {value} 的时间用于垃圾回收。
    cause: heap_full
  deadlock:
    expr: max by ($target) (jvm_threads_deadlocked)
    unit: count
    above: 0
    why: The JVM counts only threads that can never go on.
    says:
      en: "{value} threads are deadlocked."
      zh: 有 {value} 个线程死锁。
    cause: deadlock
  executor:
    expr: max by ($target) (executor_queued_tasks and (executor_active_threads >= executor_pool_max_threads))
    unit: count
    above: 1
    why: Tasks queue only while every thread is busy.
    says:
      en: Every thread of an executor is busy, and {value} tasks wait.
      zh: 一个线程池的所有线程都在忙，{value} 个任务在等待。
    cause: threads_exhausted
  descriptors:
    expr: max by ($target) (process_files_open_files / process_files_max_files)
    unit: ratio
    above: 0.95
    forecast: share
    why: A few are freed between two samples, so the count stays just under the limit.
    says:
      en: It uses {value} of its file descriptors.
      zh: 它已用掉文件描述符的 {value}。
    cause: descriptors_exhausted

errors:
  threads: {match: 'unable to create (?:new )?native thread', fault: writer, cause: cannot_fork}
  heap: {match: 'OutOfMemoryError: (?:Java heap space|GC overhead limit)', fault: writer, cause: heap_full}
  # Hikari adds the reason when it could not connect at all.
  pool_cannot_connect:
    match: 'Connection is not available, request timed out(?s:.*)(?:Could not connect|Connection refused|Communications link failure)'
    cause: refuses
  pool: {match: 'Connection is not available, request timed out', fault: writer, cause: pool_exhausted}
  executor: {match: RejectedExecutionException, fault: writer, cause: threads_exhausted}
  start: {match: [APPLICATION FAILED TO START, Application run failed, Could not find or load main class], fault: writer, cause: cannot_start}
  data: {match: ClassCastException, fault: writer, cause: unexpected_data}
  defect:
    match: '(?:NullPointer|\w*IndexOutOfBounds|Arithmetic|ConcurrentModification)Exception|(?:StackOverflow|NoSuchMethod|NoClassDefFound)Error'
    fault: writer
    cause: code_defect

events:
  start: {match: ['Started \w+ in [\d.]+ seconds', 'Server startup in \[?\d+'], kind: start}
  stop: {match: Commencing graceful shutdown, kind: stop}

causes:
  heap_full:
    reported_as: memory_exhaustion
    category: application
    kind: memory_saturation
    title: {en: "it is out of memory: its heap is full", zh: 内存耗尽：堆已满}
    next_step:
      en: Take `jcmd PID GC.class_histogram` or a heap dump, then restart it; raise `-Xmx` to buy time.
      zh: 先执行 `jcmd PID GC.class_histogram` 或保存堆转储，再重启；可调高 `-Xmx` 争取时间。
  deadlock:
    category: application
    title: {en: its threads are deadlocked, zh: 线程死锁}
    next_step: {en: "`jcmd PID Thread.print` names the locks. Then restart it.", zh: 用 `jcmd PID Thread.print` 查看相关的锁，然后重启。}
