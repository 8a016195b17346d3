readings:
  requests:
    title: {en: requests a second, zh: 每秒请求数}
    expr: sum by ($target) (rate(traefik_entrypoint_requests_total[$range]))
    unit: per_s
    words: traffic handle busy
