# How people word a question. Each entry is the alternatives of one regular expression.

# A complaint of slowness.
slow:
  - 'slow|latenc|sluggish|\blag|response time|time[sd]? ?out|慢|延迟|耗时|卡顿|超时'

# A complaint of failure.
fail:
  - 'error|fail|availab|exception|\b5(?:xx|0\d)|\bdown\b|time[sd]? ?out|错|失败|可用|异常|超时'

# Any other complaint.
other_trouble:
  - 'crash|restart|disrupt|unreachab|outage|broke|\bhang|stuck|\blate\b|\bnever\b|\bno\b|\bnot\b|n''t|cannot|firing'
  - 'missing|\blost\b|stale|delayed|complain|abnormal|degrad|backlog|崩溃|重启|中断|故障|挂|无法|不能|积压'

# It asks whether anything is wrong.
open:
  - '\b(?:is|are|was|were) (?:there )?any|\banything (?:is |was |looks? )?(?:wrong|unusual|odd|off|fail|broke)'
  - '\b(?:whether|see if|check if)\b|^any\b|\ball (?:good|well|ok|clear)\b|\bhow (?:is|are|was)\b'
  - '^(?:is|are|was) [\w -]+ (?:ok|okay|fine|healthy|well|alright|all right|normal)\b|health ?check|有没有|有无'
  - '是否(?:有|正常|健康)|(?:正常|健康|问题|异常|还好)吗|怎么样'

# It asks, or orders, and states nothing.
asks:
  - '[?？]|^(?:what|how|is|are|was|were|did|does|check|look|show|tell|investigate|diagnose|scan|please)\b'

# What a sentence begins by asking about, in a group.
subject:
  - '(?:why )?(?:is|was) ([a-z]{3,}) (?:so )?(?:fail|slow|down|broken|crash|ok|fine|healthy)'
  - '([a-z]{3,}) is (?:down|failing|slow|broken|crashing)'

# Whole words that are never a service, however a sentence uses them.
ordinary:
  - '(?:e|re|un|non|pre|post|third|read|real|back|front|end|check|sign|log|time|start|set|roll|self|on|off|high|low)-.*'
  - 'the|this|that|our|my|a|any|whole|entire|main|new|web|customer|micro(?:service)?|same|which|one|each|every'

# Whole words for the system as a whole.
everything:
  - '\w*thing|all|prod(?:uction)?|staging|(?:web)?site|app|api|system|cluster|latency|traffic'

# From here on a group holds the name or the id. With (?a), a Chinese character ends a word.
namespace:
  - '(?a)(?:\bnamespace|\bns)\s*[:=]\s*([a-z0-9][a-z0-9-]*)'
  - '(?<!\S)-n\s+([a-z0-9][a-z0-9-]*)'
  - '\bin (?:the )?([a-z0-9][a-z0-9-]*) namespace\b'
  - '(?:\b(?:in|of|for) (?:the )?|^|--)(?:namespace|ns) ([a-z0-9][a-z0-9-]*)'
  - '([a-z0-9][a-z0-9-]*)\s*命名空间'
  - '命名空间\s*[:：]?\s*([a-z0-9][a-z0-9-]*)'

# A word that can only be meant as a service's name.
service:
  - '(?a)(?:^|\b(?:is|with|does|did|in|of) (?:the )?)([a-z][a-z0-9]*(?:[-_][a-z0-9]+)+|[a-z]{3,}service)(?=$|[?.,:]| (?:is|has|was|fail|slow|down|so|ok|return|keep|throw|time))'
  - '\b(?:the|is|with) ([a-z][a-z0-9]*(?:[-_][a-z0-9]+)*) service\b'
  - '\bservice[:=] ?([a-z][a-z0-9]*(?:[-_][a-z0-9]+)*)'
  - '([a-z][a-z0-9]*(?:[-_][a-z0-9]+)*) ?服务'

trace_id:
  - '(?a)(?<![\w-])(?=\d*[a-f])([0-9a-f]{32}|[0-9a-f]{16})(?![\w-])'

# A request id or an order number.
reference:
  - '(?a)(?:\b(?:order|request|req|transaction|txn|trace)[ _-]?(?:id|no\.?|number)?(?=[\s:=#])|订单号?|请求|流水号|单号)\s*(?:id)?[\s:：=#]*(?=[\w-]*\d{3})([a-z0-9][\w-]{4,63})(?![\w:])'
  - '(?<![\w-])([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|(?:ord|order|req|txn)[-_][\w-]*\d{3}[\w-]*)'
