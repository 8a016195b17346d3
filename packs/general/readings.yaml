readings:
  memory:
    title: {en: resident memory, zh: 常驻内存}
    expr: max by ($target, instance) (process_resident_memory_bytes)
    unit: bytes
    words: process
  cpu:
    title: {en: CPU in use, zh: CPU 用量}
    expr: sum by ($target, instance) (rate(process_cpu_seconds_total[$range]))
    unit: cores
    words: process busy
  descriptors:
    title: {en: open file descriptors, zh: 已打开的文件描述符}
    expr: max by ($target, instance) (process_open_fds)
    words: files
  descriptor_limit:
    title: {en: file descriptor limit, zh: 文件描述符上限}
    expr: max by ($target) (process_max_fds)
    words: open files
  started:
    title: {en: start time, zh: 启动时间}
    expr: max by ($target, instance) (process_start_time_seconds)
    unit: time
    needs: uptime boot reboot restart running up since start
    words: uptime restart long running up since started start
  version:
    title: {en: version, zh: 版本}
    expr: max by ($target, version) ({__name__=~"(.*_)?(build|app|version)_info",__name__!~".*exporter.*|(python|nodejs|go|prometheus)_.*"} == 1)
    label: version
    words: running release build deployed
  instances:
    title: {en: instances that answer scrapes, zh: 可抓取的实例数}
    expr: sum by ($target) (up)
    words: replicas running up targets
  statuses:
    title: {en: 'requests in the window, by status', zh: 窗口内按状态码统计的请求数}
    expr: >-
      sum by ($target, status) (increase({__name__=~"http_requests_total|flask_http_request_total|http_(server_)?request(s|_duration)_seconds_count",status!=""}[$window]))
      or sum by ($target, code) (increase({__name__=~"http_requests_total|flask_http_request_total|http_(server_)?request(s|_duration)_seconds_count",code!=""}[$window]))
      or sum by ($target, status_code) (increase({__name__=~"http_requests_total|flask_http_request_total|http_(server_)?request(s|_duration)_seconds_count",status_code!=""}[$window]))
    words: responses codes handled
  requests:
    title: {en: requests a second, zh: 每秒请求数}
    expr: sum by ($target) (rate({__name__=~"flask_http_request_duration_seconds_count|http_(server_)?request(s|_duration)_seconds_count"}[$range]))
    unit: per_s
    words: traffic handle
  failing_routes:
    title: {en: 'failed requests in the window, by route', zh: 窗口内按接口统计的失败请求}
    expr: >-
      sum by ($target, route, handler, path, uri) (increase({__name__=~"flask_http_request_duration_seconds_count|http_(server_)?request(s|_duration)_seconds_count",status=~"5.."}[$window])) > 0
      or sum by ($target, route, handler, path, uri) (increase({__name__=~"flask_http_request_duration_seconds_count|http_(server_)?request(s|_duration)_seconds_count",code=~"5.."}[$window])) > 0
      or sum by ($target, route, handler, path, uri) (increase({__name__=~"flask_http_request_duration_seconds_count|http_(server_)?request(s|_duration)_seconds_count",status_code=~"5.."}[$window])) > 0
  failed:
    title: {en: 5xx responses in the window, zh: 窗口内的 5xx 响应}
    expr: >-
      sum by ($target) (increase({__name__=~"http_requests_total|flask_http_request_total|http_(server_)?request(s|_duration)_seconds_count",status=~"5.."}[$window]))
      or sum by ($target) (increase({__name__=~"http_requests_total|flask_http_request_total|http_(server_)?request(s|_duration)_seconds_count",code=~"5.."}[$window]))
      or sum by ($target) (increase({__name__=~"http_requests_total|flask_http_request_total|http_(server_)?request(s|_duration)_seconds_count",status_code=~"5.."}[$window]))
      or 0 * count by ($target) ({__name__=~"http_requests_total|flask_http_request_total|http_(server_)?request(s|_duration)_seconds_count",status!=""})
      or 0 * count by ($target) ({__name__=~"http_requests_total|flask_http_request_total|http_(server_)?request(s|_duration)_seconds_count",code!=""})
      or 0 * count by ($target) ({__name__=~"http_requests_total|flask_http_request_total|http_(server_)?request(s|_duration)_seconds_count",status_code!=""})
    words: requests
  routes:
    title: {en: 'by route, requests a second', zh: 按接口统计的每秒请求数}
    expr: sum by ($target, route, handler, path, uri) (rate({__name__=~"flask_http_request_duration_seconds_count|http_(server_)?request(s|_duration)_seconds_count"}[$range]))
    unit: per_s
    words: traffic handle
  latency:
    title: {en: mean latency, zh: 平均延迟}
    expr: >-
      sum by ($target) (rate({__name__=~"flask_http_request_duration_seconds_sum|http_(server_)?request(s|_duration)_seconds_sum"}[$range]))
      / (sum by ($target) (rate({__name__=~"flask_http_request_duration_seconds_count|http_(server_)?request(s|_duration)_seconds_count"}[$range])) > 0)
    unit: s
    words: requests
  route_latency:
    title: {en: 'mean latency, by route', zh: 按接口统计的平均延迟}
    expr: >-
      sum by ($target, route, handler, path, uri) (rate({__name__=~"flask_http_request_duration_seconds_sum|http_(server_)?request(s|_duration)_seconds_sum"}[$range]))
      / (sum by ($target, route, handler, path, uri) (rate({__name__=~"flask_http_request_duration_seconds_count|http_(server_)?request(s|_duration)_seconds_count"}[$range])) > 0)
    unit: s
    words: requests
  route_failures:
    title: {en: 'share of requests that fail with 5xx, by route', zh: 按接口统计的 5xx 错误率}
    expr: >-
      (sum by ($target, route, handler, path, uri) (rate({__name__=~"flask_http_request_duration_seconds_count|http_(server_)?request(s|_duration)_seconds_count",status=~"5.."}[$range]))
      or sum by ($target, route, handler, path, uri) (rate({__name__=~"flask_http_request_duration_seconds_count|http_(server_)?request(s|_duration)_seconds_count",code=~"5.."}[$range]))
      or sum by ($target, route, handler, path, uri) (rate({__name__=~"flask_http_request_duration_seconds_count|http_(server_)?request(s|_duration)_seconds_count",status_code=~"5.."}[$range]))
      or 0 * sum by ($target, route, handler, path, uri) (rate({__name__=~"flask_http_request_duration_seconds_count|http_(server_)?request(s|_duration)_seconds_count",status!=""}[$range]))
      or 0 * sum by ($target, route, handler, path, uri) (rate({__name__=~"flask_http_request_duration_seconds_count|http_(server_)?request(s|_duration)_seconds_count",code!=""}[$range]))
      or 0 * sum by ($target, route, handler, path, uri) (rate({__name__=~"flask_http_request_duration_seconds_count|http_(server_)?request(s|_duration)_seconds_count",status_code!=""}[$range])))
      / (sum by ($target, route, handler, path, uri) (rate({__name__=~"flask_http_request_duration_seconds_count|http_(server_)?request(s|_duration)_seconds_count"}[$range])) > 0)
    unit: ratio
    words: rate
  failures:
    title: {en: share of requests that fail with 5xx, zh: 5xx 错误率}
    expr: >-
      (sum by ($target) (rate({__name__=~"flask_http_request_duration_seconds_count|http_(server_)?request(s|_duration)_seconds_count",status=~"5.."}[$range]))
      or sum by ($target) (rate({__name__=~"flask_http_request_duration_seconds_count|http_(server_)?request(s|_duration)_seconds_count",code=~"5.."}[$range]))
      or sum by ($target) (rate({__name__=~"flask_http_request_duration_seconds_count|http_(server_)?request(s|_duration)_seconds_count",status_code=~"5.."}[$range]))
      or 0 * sum by ($target) (rate({__name__=~"flask_http_request_duration_seconds_count|http_(server_)?request(s|_duration)_seconds_count",status!=""}[$range]))
      or 0 * sum by ($target) (rate({__name__=~"flask_http_request_duration_seconds_count|http_(server_)?request(s|_duration)_seconds_count",code!=""}[$range]))
      or 0 * sum by ($target) (rate({__name__=~"flask_http_request_duration_seconds_count|http_(server_)?request(s|_duration)_seconds_count",status_code!=""}[$range])))
      / (sum by ($target) (rate({__name__=~"flask_http_request_duration_seconds_count|http_(server_)?request(s|_duration)_seconds_count"}[$range])) > 0)
    unit: ratio
    words: rate
  scraped:
    title: {en: scrape targets, zh: 抓取目标}
    states: {0: {en: down, zh: 不可用}, 1: {en: up, zh: 可用}}
    needs: scrape target exporter prometheus
    words: exporter prometheus failing stopped responding
    expr: min by ($target, instance) (up)
