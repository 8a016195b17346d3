# What any program writes. Other packs' errors are tried first.
title: Any program
kind: runtime

checks:
  turned_away:
    expr: >-
      (sum by ($target) (rate({__name__=~"http_requests_total|http_server_request(s|_duration)_seconds_count",status=~"4(0[^4]|[1-9].)"}[$range]))
      or sum by ($target) (rate({__name__=~"http_requests_total|http_server_request(s|_duration)_seconds_count",code=~"4(0[^4]|[1-9].)"}[$range]))
      or sum by ($target) (rate({__name__=~"http_requests_total|http_server_request(s|_duration)_seconds_count",status_code=~"4(0[^4]|[1-9].)"}[$range]))
      or sum by ($target) (rate({__name__=~"http_requests_total|http_server_request(s|_duration)_seconds_count",http_response_status_code=~"4(0[^4]|[1-9].)"}[$range])))
      / (sum by ($target) (rate({__name__=~"http_requests_total|http_server_request(s|_duration)_seconds_count"}[$range])) > 0.2)
    unit: ratio
    above: 0.95
    rises: 2
    for: 1m
    why: Clients make mistakes, but not all of them at once. 404 is left out, since a scanner can outnumber the users.
    says:
      en: It answers {value} of its requests with a status of 4xx.
      zh: 它对 {value} 的请求返回 4xx 状态码。
    cause: turns_away

errors:
  disk_full:
    match: [no space left on device, 'disk (?:is )?full', disk quota exceeded, ENOSPC, '磁盘(?:空间)?(?:已满|不足)']
    fault: writer
    cause: disk_full
  read_only_disk: {match: [read-only file system, EROFS], fault: writer, cause: disk_read_only}
  descriptors: {match: [too many open files, EMFILE, no file descriptors available], fault: writer, cause: descriptors_exhausted}
  memory:
    match: ['OutOfMemory\w*', out of memory, cannot allocate memory, ENOMEM, 'Allowed memory size of \d+ bytes exhausted', '内存(?:溢出|不足)']
    fault: writer
    cause: out_of_memory
  crash:
    match: ['^(?:\S+: line \d+: +\d+ )?(?:Segmentation fault|Bus error|Illegal instruction|Aborted +\(core dumped\))']
    fault: writer
    cause: crashed
  kill: {match: ['^\S+: line \d+: +\d+ Killed', '^Killed$'], fault: writer, cause: killed}
  port_taken: {match: [address already in use, EADDRINUSE], fault: writer, cause: cannot_start}
  missing_library:
    match: ["Can't locate \\S+\\.pm in @INC", 'cannot load such file -- ', 'error while loading shared libraries: ']
    fault: writer
    cause: cannot_start
  workers: {match: ['线程池.{0,4}(?:耗尽|已满|不足)'], fault: writer, cause: threads_exhausted}
  too_many_connections:
    match: ['too many (?:open )?(?:connections|clients)', 'max(?:imum)? (?:number of )?(?:connections|clients) (?:reached|exceeded)']
    cause: connections_exhausted
  credentials:
    match:
      - 401 (?:Client Error|Unauthorized)
      - Client error '401
      - '(?:returned|responded with|answered|replied|status(?: code)?|response code):? (?:HTTP |status )?401'
      - (?:invalid|incorrect|expired) api[ _-]?key
      - code = Unauthenticated
    fault: caller
    cause: wrong_credentials
  unknown_host:
    match:
      - name or service not known|no such host|ENOTFOUND|UnknownHost\w*|nodename nor servname
      - no address associated with hostname|could not (?:translate|resolve) host
    cause: unknown_host
  refused:
    match:
      - connection (?:was )?refused
      - ECONNREFUSED|ConnectionRefused\w*|actively refused
      - no (?:instances?|servers?|providers?|endpoints?) (?:are |is )?available
      - 连接被拒绝|拒绝连接
    cause: refuses
  unreachable:
    match: [no route to host, '(?:host|network) (?:is )?unreachable', 'E(?:HOST|NET)UNREACH', NoRouteToHostException]
    cause: unreachable
  pool:
    match:
      - pool (?:is |was |has been )?(?:exhausted|full|empty)
      - \w*pool ?(?:timeout|exhausted)\w*
      - time(?:d )?out (?:while )?(?:waiting for|acquiring) (?:an? )?(?:idle |free )?(?:connection|object)
      - (?:could not|cannot|unable to) (?:get|acquire|obtain) (?:a )?(?:resource|connection) from
      - obtaining a connection from the pool
      - 连接池.{0,4}(?:耗尽|已满|不足)
    fault: writer
    cause: pool_exhausted
  throttled:
    match:
      - 429 (?:Client Error|Too Many Requests)
      - '(?:returned|responded with|answered|replied|status(?: code)?|response code):? (?:HTTP |status )?429'
    cause: throttles
  server_error:
    match:
      - service unavailable|bad gateway|code = Unavailable|upstream connect error|no healthy upstream
      - 5\d\d Server Error|Server error '5\d\d|HTTP Error 5\d\d
      - '(?:returned|responded with|answered|replied|failed with)(?: with)? (?:HTTP )?(?:status |response )?(?:code:? )?5\d\d'
      - '(?:(?:unexpected|bad) status(?: code)?|tunnel connection failed):? 5\d\d'
      - circuit ?breaker.{0,40}open
      - 服务不可用
    cause: answers_errors
  timeout:
    match:
      - timed out|deadline ?exceeded|E(?:SOCKET)?TIMEDOUT|超时
      - \w*Timeout(?:Error|Exception)
      - '(?:read|write|connect(?:ion)?|request|i/o|gateway|socket|query|due to) ?time-?out(?:[^\w=:]|: ?\D|$)'
      - timeout (?:exceeded|expired|after|while|waiting|calling|connecting|awaiting|of \d+ ?ms)
    cause: times_out
  dropped:
    match:
      - connection (?:was )?(?:reset|closed|aborted|terminated)|ECONNRESET|socket hang up|other side closed
      - (?:Remote|Server) ?Disconnected|unexpected end of file from server
      - 连接被重置
    cause: drops
  no_connection:
    match: ["(?:could not|cannot|can't|unable to|failed to) (?:connect|reach|establish)", 连接失败|无法连接]
    cause: unreachable
  file_permission: {match: ['EACCES', 'PermissionError', 'AccessDeniedException: /', 'open [^\s:]+: permission denied'], fault: writer, cause: permission_denied}
  missing_file: {match: ['FileNotFound(?:Error|Exception)', NoSuchFileException, ENOENT], fault: writer, cause: missing_file}

# A client that hangs up, or asks for what is not there or not allowed, is no failure of the server.
harmless:
  - ClientAbortException|client (?:disconnected|closed (?:the )?connection|went away)|context canceled
  - 'client denied by server configuration|File does not exist: /|script .{0,200} not found or unable to stat'
  - 'ActionController::RoutingError|NoResourceFoundException|No route found for|Invalid HTTP_HOST header'
  - TLS handshake error from|Invalid (?:HTTP request received|method in request|character found in method name)
  - '\[preauth\]|kex_exchange_identification'
  # Nor is telemetry that cannot be sent.
  - (?:failed|unable|could not) (?:to )?(?:export|upload|flush|send) (?:\d+ )?(?:traces?|spans?|metrics|telemetry)
  - 'while exporting (?:traces|spans?|metrics|logs)|failed to export logs|(?:traces|metrics) export:'

events:
  start:
    kind: start
    match:
      - '^(?:[\w.\[\]-]+ [-:] |[\w.]+: )?Start(?:ed|ing) [\w.-]+ v?(?P<version>\d+\.\d+[\w.+-]*)'
      - '(?:^|[\]:-] )[\w.-]+ \(?(?:version )?v?(?P<version>\d+\.\d+[\w.+-]*)\)?,? (?:has |is )?(?:start(?:ed|ing)|ready|up|listening|booting)\b'
      - '(?:^|[\]:-] )(?:start(?:ed|ing)|booting) (?:[\w.-]+ ){0,3}\(?(?:version[=: ]+"?v?|v)(?P<version>\d+\.\d+[\w.+-]*)'
      - (?:server|service|application|app|worker|consumer) (?:has |is )?(?:started|starting)(?:$|[ .,:!])
      - (?:listening|serving|running) (?:on|at)(?::| port| https?://| [\w.\[\]]*:\d)
  listen:
    kind: listen
    match:
      - '(?:listening|serving|running) (?:on|at):? (?P<address>(?:https?://)?[\w.\[\]:-]+:\d{2,5})'
      - '(?:listening|serving|running|started) (?:on|at) (?:port(?:\(s\))?:? |:)(?P<port>\d{2,5})'
  stop:
    kind: stop
    match:
      - '(?:^|: |- )(?:gracefully |server |service |application )?shutting down(?:$|[.,:!]| gracefully| server)'
      - (?:server|service|application) (?:has )?(?:stopped|exiting|shut down)(?:$|[.,:!])
      - '(?:received|caught|got) (?:signal:? )?(?:SIGTERM|terminated)'
  reload:
    kind: reload
    match: ['(?:configuration|config|settings) (?:was |has been )?reloaded', 'reloading (?:the )?(?:configuration|config)']
