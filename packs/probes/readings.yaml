readings:
  success:
    title: {en: probes, zh: 探测}
    expr: min by ($target, instance) (probe_success)
    states: {0: {en: failing, zh: 失败}, 1: {en: passing, zh: 成功}}
    words: blackbox synthetic succeed uptime health checks red green
  status:
    title: {en: HTTP status that the probe gets, zh: 探测得到的 HTTP 状态码}
    expr: max by ($target, instance) (probe_http_status_code)
    needs: status code
    words: blackbox synthetic code
