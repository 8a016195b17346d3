causes:
  # States that any component can be in. A technology's pack may word each again, with its own commands.
  down:
    reported_as: instance_crash
    category: application
    kind: instance_down
    vague: true
    title: {en: it is down, zh: 已宕机}
    next_step:
      en: Start it again, and read the last lines of its log and `journalctl -k` for why it went.
      zh: 重新启动它，并查看其日志末尾和 `journalctl -k`，找出退出原因。
  process_stopped:
    category: application
    kind: instance_down
    caused_by: [disk_saturation, memory_exhaustion]
    title: {en: it was shut down and has not started again, zh: 已被停止，且尚未重新启动}
    next_step:
      en: Start it again, and find who or what stopped it (`journalctl -u UNIT`, `last`).
      zh: 重新启动它，并查明是谁或什么停止了它（`journalctl -u UNIT`、`last`）。
  unresponsive:
    category: application
    kind: instance_down
    vague: true
    echo: slow
    title: {en: "it does not answer: it is frozen, hung or overloaded", zh: 没有响应：进程冻结、挂起或过载}
    next_step:
      en: See whether it is stopped or blocked (`ps -o pid,stat,wchan`), take a thread dump, then restart it.
      zh: 确认进程是否被暂停或阻塞（`ps -o pid,stat,wchan`），保存线程转储后再重启。
  frozen:
    category: application
    title: {en: "it is frozen: a signal has paused its process", zh: 进程被信号暂停，处于冻结状态}
    next_step:
      en: Resume it with `kill -CONT PID`, and find the debugger or script that paused it.
      zh: 用 `kill -CONT PID` 恢复，并查明是哪个调试器或脚本暂停了它。
  crash_loop:
    reported_as: instance_crash
    category: application
    kind: restarts
    vague: true
    title: {en: it crashes and restarts again and again, zh: 反复崩溃并重启}
    next_step:
      en: Read the last lines before each start in its log; undo its latest release or change of settings.
      zh: 查看日志中每次启动之前的最后几行；撤销最近的发布或配置变更。
  crashed:
    reported_as: instance_crash
    category: application
    title: {en: it crashed in native code, zh: 在原生代码中崩溃}
    next_step:
      en: Start it again, and read the core dump (`coredumpctl info`) for the library that failed.
      zh: 重新启动它，并查看核心转储（`coredumpctl info`），找出出错的库。
  killed:
    reported_as: instance_crash
    category: application
    vague: true
    title: {en: it was killed, zh: 进程被强制终止}
    next_step:
      en: Start it again, and see whether the kernel ran out of memory (`journalctl -k`).
      zh: 重新启动它，并确认内核是否因内存不足而终止了它（`journalctl -k`）。
  turns_away:
    reported_as: failing_service
    category: application
    kind: errors_up
    shows: [fail]
    echo: fail
    vague: true
    title: {en: it turns nearly every request away, zh: 几乎拒绝了所有请求}
    next_step:
      en: Read one refusal in its log; look for a key, token, quota or route that changed or ran out.
      zh: 查看日志中的一次拒绝；排查发生变更或已失效的密钥、令牌、配额或路由。
  cannot_start:
    category: application
    title: {en: it crashes as it starts, zh: 启动时即崩溃}
    caused_by: [descriptors_exhausted, disk_saturation, memory_exhaustion]
    next_step:
      en: Undo its latest release or change of settings, or supply what the error says is missing.
      zh: 撤销最近的发布或配置变更，或补上错误信息中所缺的内容。
  code_defect: &code_defect
    reported_as: application_error
    category: application
    kind: error_logs
    shows: [fail]
    echo: fail
    title: {en: its code throws errors, zh: 代码抛出异常}
    next_step:
      en: Open the failing request and its exception; fix or roll back the code that throws.
      zh: 查看失败的请求及其异常；修复或回滚抛出异常的代码。
  unexpected_data: {<<: *code_defect, or_neighbour: true}  # a field is missing, or of another type

  # What a caller sees of a callee.
  refuses:
    reported_as: failing_service
    category: application
    vague: true
    shows: [fail]
    or_caller: wrong_address
    title: {en: "it is down: it refuses connections", zh: 已宕机：拒绝连接}
    next_step:
      en: See whether it runs and listens on that port (`ss -ltnp`), and start it if not.
      zh: 确认它是否在运行并监听该端口（`ss -ltnp`）；若没有，请启动它。
  unreachable:
    reported_as: failing_service
    category: network
    vague: true
    or_caller: wrong_address
    title: {en: it cannot be reached, zh: 无法访问}
    next_step:
      en: See whether its host is up, and what lies between (`ip route get`, firewall rules, security groups).
      zh: 确认其主机是否在线，并检查中间链路（`ip route get`、防火墙规则、安全组）。
  unknown_host:
    reported_as: failing_service
    category: network
    vague: true
    shows: [fail]
    or_caller: wrong_address
    title: {en: "its name does not resolve: DNS has no such host", zh: 其域名无法解析：DNS 中没有该主机}
    next_step:
      en: Try `getent hosts NAME` on the caller's host. Restore the record, or correct the name in the caller's settings.
      zh: 在调用方主机上执行 `getent hosts NAME`。恢复该记录，或更正调用方配置中的名称。
  drops:
    reported_as: failing_service
    category: application
    vague: true
    shows: [fail]
    echo: fail
    title: {en: it drops connections, zh: 连接被其中断}
    next_step: &inside
      en: "Look inside it: its log, its restarts and its recent changes."
      zh: 深入排查它：日志、重启记录和最近的变更。
  answers_errors:
    reported_as: failing_service
    category: application
    vague: true
    shows: [fail]
    echo: fail
    title: {en: it answers with errors, zh: 返回错误}
    next_step: *inside
  times_out:
    or_caller: bad_config_change
    reported_as: slow_service
    category: application
    vague: true
    echo: slow
    title: {en: it does not answer in time, zh: 未能按时响应}
    next_step: *inside
  throttles:
    reported_as: rate_limited
    category: configuration
    shows: [fail]
    title: {en: "it refuses requests: they exceed its rate limit", zh: 请求超过其限流阈值，被拒绝}
    next_step:
      en: Raise the limit or the quota, or slow the caller down; honour `Retry-After`.
      zh: 提高限额或配额，或降低调用方的速率；遵守 `Retry-After`。
  call_fails:
    reported_as: failing_service
    category: application
    kind: error_logs
    vague: true
    shows: [fail]
    echo: fail
    title: {en: "a call that it makes fails, and the error does not say to whom", zh: 它发起的调用失败，但错误未指明对方}
    next_step: &callee
      en: Find the callee in the error's stack trace, and check that.
      zh: 从错误的堆栈中找出被调方，再检查它。
  call_times_out:
    reported_as: slow_service
    category: application
    kind: error_logs
    vague: true
    echo: slow
    title: {en: "a call that it makes times out, and the error does not say to whom", zh: 它发起的调用超时，但错误未指明对方}
    next_step: *callee

  # A caller's own mistakes.
  wrong_credentials:
    category: configuration
    shows: [fail]
    title: {en: "its password or credentials are refused: authentication fails", zh: 其密码或凭据被拒绝，认证失败}
    next_step:
      en: Compare its credentials with those that the server expects; look for a rotation that reached only one side.
      zh: 对比其凭据与服务端期望的凭据；排查是否有只在一端生效的轮换。
  wrong_name:
    reported_as: bad_config_change
    category: configuration
    shows: [fail]
    title: {en: it asks for a database or a resource that does not exist, zh: 请求了不存在的数据库或资源}
    next_step:
      en: Correct the name in its settings, or create what the error names.
      zh: 更正其配置中的名称，或创建错误中提到的资源。
  permission_denied:
    category: configuration
    shows: [fail]
    title: {en: it is denied a permission that it needs, zh: 缺少所需的权限}
    next_step:
      en: Grant what the error names, or undo the change of owner, mode or role.
      zh: 授予错误中提到的权限，或撤销对属主、权限位或角色的变更。
  missing_file:
    category: configuration
    shows: [fail]
    title: {en: a file that it needs is missing, zh: 缺少所需的文件}
    next_step:
      en: Restore the file that the error names, or correct its path or mount.
      zh: 恢复错误中提到的文件，或更正其路径或挂载。

  # Limits.
  limit_reached:
    reported_as: resource_pressure
    category: infrastructure
    title: {en: it has reached one of its limits, zh: 已达到某项上限}
    next_step:
      en: Find what uses the resource that the metric counts; raise the limit to relieve it.
      zh: 查明该指标所计量的资源被什么占用；可先提高上限来缓解。
  leak:
    category: application
    title: {en: it leaks descriptors or threads, zh: 文件描述符或线程泄漏}
    next_step:
      en: See what it holds with `lsof -p` or a thread dump, and close it where it is opened. A restart buys time.
      zh: 用 `lsof -p` 或线程转储查看它持有什么，并在打开处关闭。重启只能暂时缓解。
  sequence_exhausted:
    category: middleware
    title: {en: a sequence is running out of values, zh: 序列的取值即将耗尽}
    next_step:
      en: Change the column, and those that refer to it, to a 64-bit type.
      zh: 把该列及引用它的列改为 64 位类型。
  disk_full:
    reported_as: disk_saturation
    category: infrastructure
    kind: disk_saturation
    title: {en: "its disk is full: no space is left", zh: 磁盘已满}
    next_step:
      en: Find the file system with `df -h` and `df -i`, and what filled it with `du -xh`; free or add space.
      zh: 用 `df -h` 和 `df -i` 找到文件系统，用 `du -xh` 找出占用者；释放或扩充空间。
  disk_read_only:
    category: infrastructure
    title: {en: its file system is read-only, zh: 文件系统只读}
    next_step:
      en: Read `dmesg` for I/O errors; repair the file system and mount it again.
      zh: 查看 `dmesg` 中的 I/O 错误；修复文件系统并重新挂载。
  out_of_memory:
    reported_as: memory_exhaustion
    category: infrastructure
    kind: memory_saturation
    title: {en: it is out of memory, zh: 内存耗尽}
    next_step:
      en: Raise the memory limit to relieve it, then find what holds the memory.
      zh: 先提高内存上限来缓解，再查明是什么占用了内存。
  descriptors_exhausted:
    category: infrastructure
    title: {en: "it has too many open files: it is out of file descriptors", zh: 打开的文件过多，文件描述符耗尽}
    next_step:
      en: See what it holds with `ls -l /proc/PID/fd`. Raise `LimitNOFILE` or `ulimit -n`, and fix any leak.
      zh: 用 `ls -l /proc/PID/fd` 查看其持有的描述符。提高 `LimitNOFILE` 或 `ulimit -n`，并修复泄漏。
  threads_exhausted:
    reported_as: pool_exhaustion
    kind: pool_exhaustion
    echo: slow
    title: {en: all its threads or workers are busy, zh: 线程或工作进程全部被占用}
    next_step:
      en: Take a thread dump to see what they wait for; add threads only if that has room.
      zh: 保存线程转储，看它们在等待什么；只有下游有余量时才增加线程。
  cannot_fork:
    reported_as: resource_pressure
    category: infrastructure
    title: {en: "it cannot start a thread: it has reached its limit of processes", zh: 无法创建线程：已达到进程数上限}
    next_step:
      en: Count its threads with `ps -o nlwp`. Raise `TasksMax`, `pids.max` or `ulimit -u`, and fix any leak.
      zh: 用 `ps -o nlwp` 统计线程数。提高 `TasksMax`、`pids.max` 或 `ulimit -u`，并修复泄漏。
  pool_exhausted:
    reported_as: pool_exhaustion
    kind: pool_exhaustion
    echo: slow
    title: {en: its connection pool is exhausted, zh: 连接池耗尽}
    next_step:
      en: Find what holds the connections; enlarge the pool only if what is behind it has room.
      zh: 查明连接被什么占用；只有下游有余量时才扩大连接池。

  # What any database can suffer.
  connections_exhausted:
    caused_by: [lock_contention, disk_saturation]
    shows: [fail]
    title: {en: "it refuses new clients: it has reached its connection limit", zh: 拒绝新的客户端：连接数已达上限}
    next_step:
      en: List its clients, end those that idle, and raise its limit of connections.
      zh: 列出其客户端，结束空闲连接，并提高连接数上限。
  lock_contention:
    caused_by: [disk_saturation]
    title: {en: its queries wait for a lock, zh: 查询在等待锁}
    next_step: {en: "Find the session that holds the lock, and end it.", zh: 找到持有锁的会话并结束它。}
  read_only:
    shows: [fail]
    caused_by: [disk_saturation]
    title: {en: "it refuses writes: it is read-only", zh: 拒绝写入：处于只读状态}
    next_step:
      en: See whether a failover or a setting made it read-only; undo that, or send writes to the primary.
      zh: 确认是故障切换还是配置使其只读；撤销该变更，或把写请求发往主库。
  schema_change:
    shows: [fail]
    or_caller: bad_deploy
    title: {en: its schema lacks a table or column that queries use, zh: 其表结构缺少查询用到的表或列}
    next_step:
      en: Undo the migration, or release the code that matches it.
      zh: 撤销该迁移，或发布与之匹配的代码。
  replication_lag:
    caused_by: [disk_saturation]
    title: {en: a replica has fallen behind and serves stale data, zh: 副本落后，返回过期数据}
    next_step:
      en: Take the replica out of reads until it has caught up, and find what holds it back.
      zh: 在追平之前把该副本移出读流量，并查明落后的原因。
  slow_queries:
    reported_as: slow_datastore
    vague: true
    title: {en: its queries have become slow, zh: 查询变慢}
    next_step: {en: "Explain the slow statement, and check its locks and load.", zh: 分析慢语句的执行计划，并检查锁和负载。}
  missing_index:
    or_neighbour: true
    title: {en: "its queries scan whole tables, as when an index is missing", zh: 查询在做全表扫描，可能缺少索引}
    next_step: {en: "Explain the slow statement, and create the index that it lacks.", zh: 分析慢语句的执行计划，并创建缺少的索引。}
