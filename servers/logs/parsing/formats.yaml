# Layouts that belong to no one technology. The first that matches a line applies; schema/logformat.py has the keys.
# A line that is only a time, a level and a message needs no entry: prefix.py reads those.
formats:
  # Wrappers around another line.
  - name: container runtime
    pattern: '%{ISO:time} std(?:out|err) [FP](?: |$)'
    wrapper: true
    transport: true
  - name: kubectl logs --prefix
    pattern: '\[pod/(?P<instance>[a-z0-9.-]+)/[a-z0-9-]+\] '
    wrapper: true
    transport: true
  - name: docker compose logs
    pattern: '(?P<instance>[a-z][\w.-]*?[-_]\d{1,3}) +\|(?: |$)'
    wrapper: true
    transport: true
  - name: kubectl logs --timestamps, docker logs -t
    pattern: '(?P<time>\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{9}(?:Z|[-+]\d\d:\d\d))(?: |$)'
    wrapper: true
    transport: true
  - name: syslog, RFC 5424
    pattern: '<(?P<priority>\d{1,3})>1 (?P<time>\S+) (?P<node>\S+) (?P<program>\S+) \S+ \S+ (?:-|(?:\[[^\]]*\])+) ?'
    wrapper: true
  - name: syslog, and journalctl's short outputs
    pattern: >-
      (?:<(?P<priority>\d{1,3})>)?(?P<time>[A-Z][a-z]{2} [ \d]\d \d\d:\d\d:\d\d(?:\.\d+)?|\d{4}-\d\d-\d\dT[\d:.]+(?:Z|[-+]\d\d:?\d\d))
      (?!(?i:trace|debug|info|notice|warn(?:ing)?|error|fatal|critical) )(?P<node>[A-Za-z0-9][\w.-]*)
      (?P<program>[A-Za-z(][\w./@()-]*)(?:\[\d+\])?:(?: |$)
    wrapper: true

  # Access logs.
  - name: common and combined log formats
    pattern: >-
      (?:[\w.-]++:\d++ )?[\w.:-]++ \S++ \S++ \[(?P<time>\d\d/\w{3}/\d{4}[: ][^\]]+)\]
      (?P<message>"(?:[^"\\]|\\.)*+" %{STATUS:status})(?: \S+ "(?:[^"\\]|\\.)*+" "(?:[^"\\]|\\.)*+"(?: "[^"]*")?(?: \d+)?
      (?:rt=|request_time=)?"?(?P<duration_s>\d+\.\d{3})\b)?
  - name: uWSGI
    pattern: >-
      \[pid: \d+\|[^\]]*\] \S+ \([^)]*\) \{[^}]*\} \[(?P<time>[^\]]+)\] (?P<message>%{METHOD} \S+ => generated \d+ bytes in
      (?P<duration_ms>\d+) msecs[^(]*\(HTTP/[\d.]+ %{STATUS:status})
  - name: Application Load Balancer
    pattern: >-
      (?:https?|h2|grpcs|wss?) (?P<time>\S+Z) (?:app/)?(?P<service>[\w-]+)\S* \S+ (?P<upstream>\S+) \S+
      (?:(?P<duration_s>[\d.]+)|-1) \S+ (?P<message>%{STATUS:status})
  - name: Gin
    pattern: '\[GIN\] (?P<time>\d{4}/\d\d/\d\d - [\d:]+) \| (?P<message>%{STATUS:status} \| +%{DURATION:duration})'
  - name: Django, uvicorn and other quoted requests
    pattern: '(?:[\w.]++(?::| -) )?(?:\[%{TIME:time}\] |[\w.:]++ - (?:- \[[^\]]+\] )?)?(?P<message>"%{METHOD} \S+ HTTP/[\d.]+" %{STATUS:status})'
  - name: morgan
    pattern: '(?P<message>%{METHOD} /\S* %{STATUS:status} (?:\S+ - )?%{DURATION:duration})'
  - name: Rails
    pattern: '(?:\w*+: )?(?:\[[\w-]+\] )*(?P<message>Completed %{STATUS:status} [\w ]+ in %{DURATION:duration})'

  # Libraries.
  - name: klog and glog
    pattern: '(?P<level>[IWEF])(?P<time>(?:\d{4})?\d{4} \d\d:\d\d:\d\d\.\d+) +\d+ '
    levels: {I: info, W: warn, E: error, F: fatal}
  - name: Celery
    pattern: '\[%{ISO:time}: (?P<level>[A-Z]+)/[\w-]+\] ?'
  - name: Ruby's Logger
    pattern: '[DIWEFA], \[(?P<time>\S+) #\d+\] +(?P<level>[A-Z]+) -- '
  - name: .NET's console
    pattern: '(?:%{TIME:time} ?)?(?P<level>trce|dbug|info|warn|fail|crit): (?P<message>[\w.+<>`]+\[\d+\])'
    multiline: true
  - name: java.util.logging, whose level and message are on the next line
    pattern: '(?P<time>[A-Z][a-z]{2} \d\d?, \d{4} \d\d?:\d\d:\d\d[ \u202f][AP]M) [\w.$]+ [\w$<>]+$'
    multiline: true
  - name: PHP's error log
    pattern: '(?:\[%{TIME:time}\] )?(?P<message>PHP (?P<level>Fatal error|Parse error|Warning|Notice|Deprecated):)'
    levels: {Fatal error: error, Parse error: error, Deprecated: info}

  # Records. Libraries count their levels in different scales.
  - {name: pino and bunyan, keys: [level, pid, hostname]}
  - name: journald
    keys: [MESSAGE, __REALTIME_TIMESTAMP]
    wrapper: true
  - {name: Docker's json-file, keys: [log, stream], wrapper: true}
  - name: Python's level numbers
    keys: [levelno]
    levels: &python {"10": debug, "20": info, "30": warn, "40": error, "50": fatal}
  - name: Python's and Monolog's level numbers
    keys: [level, message]
    levels: {<<: *python, "100": debug, "200": info, "250": info, "300": warn, "400": error, "500": fatal, "550": fatal, "600": fatal}
  - {name: Serilog's compact form, keys: ["@t"], level: info}
  - name: OpenTelemetry's severity numbers
    keys: [severity_number]
    levels: {"1": trace, "5": debug, "9": info, "10": info, "13": warn, "17": error, "18": error, "21": fatal, "24": fatal}
