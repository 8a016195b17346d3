readings:
  requests:
    title: {en: requests a second, zh: 每秒请求数}
    expr: sum by ($target) (rate(caddy_http_request_duration_seconds_count{handler!="metrics"}[$range]))
    unit: per_s
    words: traffic handle busy
  statuses:
    title: {en: 'requests in the window, by status', zh: 窗口内按状态码统计的请求数}
    expr: sum by ($target, code) (increase(caddy_http_request_duration_seconds_count{handler!="metrics"}[$window]))
    words: responses codes handled
  errors:
    title: {en: 5xx responses in the window, zh: 窗口内的 5xx 响应}
    expr: sum by ($target) (increase(caddy_http_request_duration_seconds_count{code=~"5.."}[$window]))
    words: requests
  upstreams:
    title: {en: upstreams, zh: 上游}
    states: {0: {en: marked unhealthy, zh: 标记为不健康}, 1: {en: marked healthy, zh: 标记为健康}}
    expr: min by ($target, upstream) (caddy_reverse_proxy_upstreams_healthy)
    words: backends servers
