readings:
  success:
    title: {en: probes, zh: 探测}
    expr: min by ($target, instance) (probe_success)
    states: {0: {en: failing, zh: 失败}, 1: {en: passing, zh: 成功}}
    words: blackbox synthetic succeed uptime health checks red green
