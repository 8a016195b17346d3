# What people type, as regular expressions that ignore letter case. An entry matches when any of its lines does.
# <name> stands for another entry. Before routing, a known service's name becomes § and quoted text becomes ¶.

polite:
  - '(?:(?:please|pls|plz|ok|okay|yes|yeah|yep|sure|fine|alright|hey|so|then|now|just|quickly|kindly|and|go ahead and|let''?s|(?:can|could|would|will) (?:you|u)|i (?:want|need|would like)(?: you)? to|we need to|try to)\b[ ,.!]*){0,5}'
polite_zh:
  - (?:请你?|麻烦你?|帮我们?|帮忙|给我|那就?|就|先|赶紧|赶快|马上|立即|立刻|直接|现在|快|好的?|行|可以|能不能|能否|你|[ ,，。]){0,6}
end: ['[ ,.!?。~]*$']
name: ['[a-z][a-z0-9_.-]*[a-z0-9]']

greeting:
  - '^(?:hi|hello|hey|yo|help|good (?:morning|afternoon|evening)|你好|您好|嗨|在吗|帮助|\?)(?: there)?<end>'
  - what (?:can|do) you do|who are you|how do(?:es)? (?:you|this) work<end>|what can i ask
  - 你(?:能|会|可以|都能)(?:干|做|帮我做)|你是谁|有(?:什么|哪些|啥)功能|^怎么用<end>
thanks:
  - '^(?:(?:ok|okay|great|cool|nice|perfect|got it|yes|好的?|收到|明白了?)[ ,.!]*)*(?:thanks?(?: you| a lot)?|thx|ty|cheers|ok|okay|great|cool|got it|bye|yes|谢谢你?|多谢|感谢|谢了|辛苦了?|好的?|收到|明白了?|再见)<end>'
declining:
  - ^(?:no|nope|cancel|stop|never ?mind|forget it|算了|不用了?|取消|不了)<end>
  - ^(?:no[ ,]+|wait[ ,]+)?<polite>(?:do not|don'?t|dont|never)\b.{0,12}(?:<action_verb>|do it|do that|touch)
  - (?:不要|(?<![分特级区识类])别|不用|不许|不准|禁止|先不|暂不)(?<!要不要)(?<!用不用).{0,12}(?:<action_verb>|执行|动)
handover:
  - \b(?:a|real|to) (?:human|person)\b|\bescalate\b|\bhand (?:it |this )?(?:over|off)|\bhand-?over\b
  - '\b(?:page|call|get|ping|wake(?: up)?|talk to|speak to) (?:me )?(?:the |an? )?(?:on-?call|someone|somebody|engineer|sre|operator)\b'
  - 人工|真人|找个?人|叫个?人|[找叫转给]值班|升级给|交接|转给.{0,6}(?:同事|负责人)

# Actions. Only an order counts: the verb comes first, or after what 把 names.
restart: ['\b(?:restart|reboot|bounce|recycle|kick)\b|重启|重新启动']
scale: ['\b(?:scale|bump|resize)\b|\b(?:set|increase|decrease|reduce)\b.{0,30}\breplicas\b|\b(?:give|take|bring) §.{0,12} \d+ replicas\b|扩容|缩容|[扩缩]到|副本数?.{0,4}[调改设加减]']
rollback: ['\broll(?: \S+){0,3}? ?back\b|\brevert\b|\bundo\b|回滚|回退|退回']
silence: ['\b(?:silence|mute|snooze|suppress)\b|静默|屏蔽|静音']
webhook: ['\b(?:trigger|run|call|fire|invoke)\b.{0,50}\b(?:web)?hook\b|(?:触发|调用|执行|运行).{0,50}(?:webhook|钩子)|\breplay\b|重放']
forbidden: ['\b(?:delete|drop|kill|drain|cordon|truncate|purge|flush|wipe|remove|shut ?down|stop|disable|redeploy|deploy (?=§|the))\b|删除|删掉|删了|清空|杀掉|停掉|关掉|下线']
action_verb: [<restart>, <scale>, <rollback>, <silence>, <webhook>, <forbidden>]
command:
  - ^<polite>(?:kubectl )?(?:rollout |do a (?:rolling )?)?<action_verb>
  - ^<polite_zh>(?:[把将给对].{1,50}?|(?:§|<name>) ?(?:服务|的)? ?(?:先|直接|赶紧)?)?(?=[^a-z])<action_verb>
  - '[,，;.] ?<polite><polite_zh>(?:把.{1,30}?)?<action_verb>(?: it\b| §|一下|它|吧)'
not_a_command:
  - <how_to>
  - ^(?:restart|rollback|scale|silence)s? (?:count|history|polic|loop|reason|fail|did|is\b|was\b|of\b|in\b)|^drop in\b
  - 为什么|为啥|是不是|是否|要不要|该不该|有没有|会不会|几次|多少|次数|原因|记录|历史|失败|之后|以后|[启滚容]后|了吗|过吗|了没|[启滚容]了<end>|好处|影响|风险
consent:
  - '^<polite>(?:do (?:it|that|this|so)|go ahead|go for it|proceed|make it so|(?:run|apply|execute) (?:it|that|the fix)|fix it)(?: (?:now|then|please|pls|for me))*<end>'
  - ^<polite_zh>(?:(?:按|照)(?:你说的|你的建议|这个|建议|这样|上面的?)?(?:办|做|来|执行|操作|处理)|执行|动手|这么[办做干]|这样[办做]|做|干|操作)(?:一下)?吧?<end>
replicas:
  - \bto (\w{1,6})\b(?!%)|replicas[ =]+(\d{1,5})\b|§ (\d{1,5}) replicas\b|[到至为成] ?(\d{1,5}|[零一二两三四五六七八九十]{1,3})(?![\d%倍])
  - ^(\w{1,6}|[零一二两三四五六七八九十]{1,3}) ?(?:replicas|pods|个副本|个)?<end>
revision: ['(?:\bto|到|至) ?(?:revision |version |版本 ?)?(v?\d[\w.-]{0,40})(?<!\.)']
alert_name: ['(?-i:\b([A-Z][a-zA-Z0-9]*[a-z][A-Z]\w*|[A-Z]{2,}[a-z]\w*))|\b([a-z]+(?:_[a-z0-9]+)+)\b']
webhook_name:
  - \b(?!the\b|run\b|call\b|trigger\b|fire\b|invoke\b)(<name>) ?(?:这个 ?)?(?:\b(?:web)?hook\b|钩子)|(?:hook|钩子) (?!for\b|with\b|on\b)(<name>)
  - ^(<name>)<end>
parameter: ['\b(?!ns=|namespace=)([a-z_]\w{0,40})=([^\s,，]{1,200})']

# Questions about the last report.
ask_why_not:
  - \bwhy not\b|\bwhy (?:isn'?t|wasn'?t|is|can'?t) it (?:not |be )?(?:the |§)|\b(?:could|couldn'?t|might|can'?t) (?:it|this|that) (?:not |also )?be\b|\brul(?:e|ed|ing) out\b
  - \b(?:is|isn'?t|was|wasn'?t|maybe) it(?:'s)? (?:not |really )?(?:§|the <kind>)|\bi think it(?:'s| is)\b|\bsure it(?:'s| is) not\b|\bdid you (?:check|look at|consider)\b|\bwhat about (?:the <kind>|<database>|<cache>|<queue>)
  - 为(?:什么|啥|何)不是|怎么不是|难道不是|排除|(?:会不会是|是不是|可能是|我觉得是) ?(?:§|<kind>)
ask_next:
  - '\bwhat (?:do|should|can|shall) (?:i|we) do(?: (?:now|next|(?:about|to fix) (?:it|that|this)))?<end>|\bnext steps?\b|\b(?:now what|what now|what''?s next|what next)\b'
  - \bhow (?:do|can|should) (?:i|we) (?:fix|mitigate|stop) (?:it|this|that)|\bhow to fix (?:it|this|that)|\bwhat(?:'s| is) the fix|\b(?:recommend|suggest)|^<polite>should (?:i|we) <action_verb>
  - 接下来|下一步|^那?(?:现在|我们?)?该?(?:怎么|咋|如何)(?:办|修复?|解决|处理|止血)呢?<end>|建议|(?:要不要|该不该)<action_verb>
ask_confidence: ['\b(?:how|you) (?:sure|confident|certain)\b|\bconfidence\b|\byou (?:could |might )?be wrong\b|\bblind spots?\b|确定[吗么]|确不确定|把握|置信度|可信|靠谱|盲区']
ask_evidence:
  - '\bevidence\b|\bproof\b|\bprove\b|\bhow do you know\b|\bwhy do you (?:think|say)\b|\bwhat makes you\b|\bbased on what\b|\bback (?:it|that) up\b|^(?:why(?: §| that)?|how so|explain(?: that)?)<end>'
  - 证据|依据|凭什么|怎么(?:看出|判断|知道|得出)|为什么(?:是|这么说)|^为(?:什么|啥)呢?<end>
ask_onset:
  - \bwhen did (?:it|this|that|the \w+) (?:all )?(?:start|begin|happen|end|stop)|\bsince when\b|\bhow long (?:has|did|was)\b|\bstart time\b
  - (?:什么时候|啥时候|何时|几点|什么时间)(?:开始|发生|出现|结束)|持续了?多|多久了
ask_owner: ['\bwho (?:owns|is responsible|should i|do i)|\b(?:which|what) team\b|\bwhose\b|\bowner\b|谁负责|负责人|哪个团队|找谁|归谁']
ask_owned: ['\b(?:does|do)\b.{1,30}\bown\b|\bowned by\b|\bbelongs? to\b|\bwho (?:maintains|looks after|is on.?call for)\b|负责(?:哪些|什么)']
ask_impact: ['\bblast radius\b|\bimpact|\baffected\b|\bhow bad\b|影响|波及|多严重']
ask_changes: ['\bwhat(?: has|''s)? changed\b|\b(?:any|anything|recent|what|which|was there an?)\b.{0,20}\b(?:deploy|change|release|rollout)|(?:有|哪些|什么|啥).{0,6}(?:变更|发布|上线|改动|发版)|改了(?:什么|啥)']
ask_summary: ['\btl;? ?dr\b|\bsummar|\brecap\b|\bsum (?:it )?up\b|\bin short\b|总结|概括|结论|一句话']
about_a_report: ['(?:<ask_confidence>|<ask_evidence>|<ask_summary>|<ask_impact>|<ask_next>)\w*']
kind: [<database>, <cache>, <queue>, <external>, <node>, <network>]
database: ['\b(?:database|db|mysql|postgres\w*|mongo\w*)s?\b|数据库']
cache: ['\b(?:cache|redis|memcached)\b|缓存']
queue: ['\b(?:queue|kafka|rabbitmq|mq|broker)s?\b|队列']
external: ['\b(?:third.party|provider|vendor)\b|第三方|外部']
technology: ['\b(?:mysql|mariadb|postgres\w*|mongo\w*|redis|memcached|kafka|rabbitmq|elasticsearch|nats|nginx|haproxy)\b']
one_of_a_kind: ['<technology>|\b(?:the|our) (?:primary |main )?(?:database|db|cache|queue|broker|proxy|load.?balancer|lb)\b|数据库|缓存|负载均衡']
generic_kind: ['(?<![/-])(?:\b(?:database|db|cache|queue|mq|broker)s?\b|数据库|缓存|队列|<node>|<load_balancer>)(?!-)']
load_balancer: ['\b(?:proxy|load.?balancer|lb|gateway|front door|the edge)\b(?! time)|负载均衡|网关']
node: ['\b(?:node|host|machine|server|vm|box)s?\b|节点|主机|机器|服务器']
network: ['\bnetwork\b|网络']

how_to:
  - \bhow (?:to|(?:do|can|should|would|does) (?:i|we|you|one))\b|\b(?:procedure|steps|runbooks?|playbooks?|sop|best practices?|docs?|documentation|guide)\b
  - 如何(?!了?<end>)|怎样(?!了?<end>)|怎么(?!回事|了|样|这么|那么|又|还|不|没|一直|老|突然|会|挂|都)|咋(?:办|处理|弄|解决)|步骤|流程|预案|手册|文档|最佳实践|规范
knowledge:
  - <how_to>
  - ^(?-i:[A-Z][a-z]+[A-Z]\w+|[A-Z]{1,8}[-_]?\d{3,})<end>
  - \bwhat (?:does|do) .{1,60}\bmean\b|\bmeaning of\b|\bwhat (?:should|do) (?:i|we) do\b|\bwhat to do\b|\bexplain (?!why)|\bdifference between\b|\berror code\b
  - \bwhere (?:do|can|are|is) (?:i|we|the)\b|\b(?:seen|had|happened)\b.{0,40}\bbefore<end>|\b(?:past|previous|similar) (?:incidents?|outages?)|\bpost-?mortems?\b|\bis it safe to\b|^should (?:i|we)\b|^what(?:'s| is) an? \w
  - (?:什么|啥)意思|什么是|含义|区别|(?<![现正存])在哪|错误码|(?:以前|之前|历史上?).{0,10}(?:类似|出过|发生过|遇到过)|类似的?(?:故障|问题|案例)|复盘
general_question: ['^(?:what|which|who|where|when|how|is|are|was|were|can|does|do|did|has|have|any|show|list)\b.{6}|是什么|是啥|是谁']

# Questions about a component. Whatever they leave is searched for by its keywords.
ask_identity:
  - '^(?:(?:what|who)(?:''s| is)|tell me about|describe) (?:the )?§<end>|\bwhere (?:is|does) (?:the )?§(?: run\w*| listen\w*| live)?<end>'
  - '\b(?:what|which) (?:port|address|ip|host|machine|technology|(?:kind|sort|type) of)\b(?!.{0,40}\b(?:most|highest|least|errors?|reach|connect\w*|trying|dial\w*|call\w*|resolve\w*|fail\w*|block\w*|den(?:y|i)\w*|primary|replica|standby|master)\b)|端口(?!.*连)|地址|§ ?是什么<end>'
  - '^whose (?:ip|address) is\b'
ask_callers:
  - '\b(?:what|who|which)(?: (?:other )?(?:services?|components?|apps?))?(?: (?:is|are))? (?:depends?|rel(?:y|ies)|call(?:s|ing)?|talk(?:s|ing)?|connect(?:s|ing)?|uses?|sends?|sits? in front|in front)\b(?! the most| is | fail)(?!.{0,20}<measure>)'
  - \bcallers\b|^does any\w+ (?:use|call|depend on) (?:the )?§|\bdependents\b|(?:谁|哪些服务)在?(?:调用|依赖|使用)
ask_what_if:
  - ^(?:what|who|which)\b.{0,30}\b(?:breaks?|fails?|affected|impacted|suffers?)\b.{0,12}\bif\b
  - (?:挂了|宕机|停了).{0,4}会影响
ask_calls:
  - '\bdepend(?:s|enc\w+)?\b|\brel(?:y|ies) on\b|\b(?:does|do|is) (?:the )?§ (?:call|talk|connect(?!ion)|prox|forward|rout|send)\w*\b|\bbehind (?:the )?§|\b(?:upstreams|downstream|topology)\b'
  - '\b(?:what|which) (?:<database>|<cache>|<queue>|backends?|services?) (?:does|do|is)\b.{0,20}§|依赖|调用了?(?:哪些|谁|什么)|上下游'
  - '\b(?:external|third.party)\b.{0,30}\b(?:call|use|talk)|\bcall\w* (?:out )?(?:through|via) §'
  - '\b(?:outside|outbound|external) (?:hosts?|apis?|services?)\b'
ask_components: ['\b(?:what|which|list|show|how many)(?: me| all| the)* (?:services|components|databases|things|apps)(?: (?:are|do|does|is|make|exist)\b(?: (?:there|we|you|up|running|monitored|in|this|the|have|know|see|about|stack|system|here|run|of))*)?<end>|有哪些(?:服务|组件)<end>']
ask_history:
  - '\bversion\b.{0,30}\b(?:before|previously)<end>|\b(?:previous|prior|old) version\b|(?:之前|上一个|原来).{0,6}版本'
  - '<ask_changes>|\b(?:was|were|has|have|did|when|who)\b.{0,40}\b(?:deploy|releas|reload|chang|migrat|upgrad|<shipped>)\w*|\b(?:last|latest|recent) (?:deploy|release|change)'
  - '\b(?:when|what|was|were|has|did|any\w*)\b(?!.{0,40}<pods>).{0,40}\b(?:restart|reboot)(?:s|ed)?\b'
  - '\bversion\b.{0,30}\bbefore\b|\b(?:got|get) (?:upgraded|restarted|deployed|reloaded)\b|(?:什么时候|几点|何时).{0,4}(?:重启|重新加载|发布|部署)'
  - '\brolled back\b|\b(?:was there an?|did we) roll ?back\b|发布了吗'
  - '改过|修改过?了?[吗没]'
shipped: ['\b(?:ship(?:ped)?|roll(?:ed)? out|(?:go|gone|went) live)\b']
about_deploys: ['version|版本|deploy|releas|rollout|upgrad|<shipped>|发布|上线|发版|roll(?:ed)? ?back']
about_restarts: ['restart|reboot|crash.?loop|重启']
about_settings: ['config|setting|reload|配置|重新加载']
ask_since:
  - '\bwhen did\b.{1,40}\b(?:down|stop|die|crash|break|exit|hang|freeze|(?:start|begin) (?:to \w+|\w+ing))\b|\bsince when\b|\bhow long has\b.{1,40}\bbeen (?:down|broken|slow|(?!running)\w+ing)\b'
  - '\bwhen did (?:the )?(?:\w+ )?(?:errors|failures|problems?|trouble|outage|timeouts|5\w\ws) (?:start|begin)|(?:什么时候|何时|几点)(?:开始|挂|停|宕)'
  - '\bhow long have\b.{1,40}\bbeen (?:down|broken|slow|\w+ing)\b|\bwhat time did\b.{1,40}\b(?:down|away|stop|die|crash|break|start \w+ing)\b|\bhow long (?:has|was) (?:this|it|the \w+) (?:been going|last)|持续了?多|挂了多久'
  - '\bwhen did\b.{1,40}\b(?:start|begin)<end>(?<!§ start)(?<!worker start)|\bwhen (?:did|was) the first (?:error|failure)'
  - '^(?:timestamp|time) of the first\b'
not_calls: [<cause>, 'healthy\b']
# A figure or a line may settle it. If none does, it is investigated.
ask_whether:
  - '^(?!(?:is|are|was) (?:the )?(?:§|<kind>) \w+<end>)(?:any\w*|is|are|was|were|has|have|did|does|do|can|which|when|what|whats|who|where|how|total|count|number|top|first|last|split|breakdown)\b|^(?!\w+ (?:is|are|keeps?)\b).{0,50}\?$|\bwhat time\b|[吗么][?？]?$|有没有|是否|多少|哪|几[点个次]'
  - '\bcount\b|\blag (?:on|of|for)\b'
  - '^(?:show|give|list|longest|slowest)\b'
  - '^(?:timestamp|time of)\b'
ask_call_between: ['^(?:does|do|is|can) (?:the )?§.*§']
ask_until: ['\b(?:before|until|up to) (?=\d)|(?<=[\d点分])[之以]前']
ask_at: ['\bat \d|在 ?\d|\d ?的?时']
# No figure names a process or a user, or tells when something was last done. A log line may.
ask_line:
  - '^(?:who|(?:which|what) (?:\w+ )?(?:process|session|pid|user|client|dir\w*|file|ip|port|exit|signal|table|column|module|query|call))\b|<ask_when>(?!.*(?:expir|run out|过期|到期))|<ask_first>|<ask_last>(?<!still)|\b(?:logs?|logged|say|says)\b|谁'
  - '^show\b|哪[张个]表|\bslow.?log\b'
  - '^what (?:task|job|command|exception|message)\b'
  - '^(?:which|what) (?:backend|upstream|downstream|host)\b.*(?:can''t|fail|refus)'
ask_spread:
  - '\b(?:both|all|every|(?:just|only) one)\b.{0,20}\b(?:instance|replica|server|host|node|app|pod)s?\b.{0,20}(?:\bor (?:just|only|all|both)\b|affected|failing|erroring|throwing)|\b(?:just|only) one\b.*\bor (?:both|all)\b|\bwhich (?:§ |\w+ )?(?:instance|node|replica|server|one)s? (?:is |are |should|has|have|affected|failing|broken)(?!.*(?:primary|replica|standby|master|most|least))|§.{0,30}\bor (?:only|just) §|\b(?:only|just) §.{0,30}\bor §|(?:所有|全部|哪个|哪些|两个)实例.{0,6}(?:还是|有问题|报错|受影响|都)'
  - '\b(?:just|only) §.{0,20}\bor (?:both|all)\b'
# What a question about health says besides the thing whose health it asks for.
health_words: ['\b(?:health\w*|status|ok|okay|up|down|alive|fine|good|green|normal|working|stable|alright|everything|checks?)\b']
path: ['(?<![\w/])/\w[\w./-]*']
ask_up:
  - '活着|挂了[吗没]|没挂|哪些?个?服务挂了|宕机了?[吗没]|还?在(?:运行|线|跑)[吗么]'
  - '^(?:so |and )?(?:is|are|was|were) (?:the |our |all |any )?(?:\S+ ){1,5}?(?:(?<=thing )|(?<!ing ))(?<!gone )(?<!backed )(?:up|down|alive|running|reachable|responding|answering|resolving|dead)(?: (?:and running|right now|now|still|too|as well|again|or down))?<end>'
  - '^(?:what|which|(?:is )?anything)(?:''s| \w+)? ?(?:is |are )?(?:down|not (?:up|running|responding)) ?(?:right now|now)?<end>'
  - '^(?:has|have|did|is|are)\b.{1,30}\b(?:come back|back up|recover\w*|crash.?loop\w*)|\b(?:reachable|alive)\?|^everything up|恢复了[吗没]|^(?:is|are) .{1,30}\b(?:still )?up (?:at the moment|behind|yet)'
  - '连得[上通]|能连[上通]'
  - '^(?:did|has|have|was|were)\b.{1,30}\b(?:go|gone|been|ever) down\b|\b(?:both|all) up\?'
  - '挂掉|哪个实例挂了'
  - '^any \w+ down\b'
ask_errors:
  - '^how many (?:\w*errors?|\w*exceptions?|warnings)\b|^(?:was|were) there an?y? errors? (?:at|between)|(?:最后|最新|第一|多少|哪些|几)一?[条个]?(?:错误|报错|警告)(?![率码])|\blines (?:from|of) §|^(?:(?:are|were) there )?any (?!more|other|new|recent)[a-z]+ (?:errors|exceptions)<end>'
  - '\b(?:what|which|latest|last|first|common|how many|any|show)\b.{0,30}\b(?:errors?|exceptions?|warnings?)\b(?! rate| code| budget).{0,30}(?:§|\b(?:log\w*|thrown|in|from|of|did|does)\b)|§.{0,12}\b(?:throwing|reporting|complaining about)<end>'
  - '^what(?:''?s| is) (?:the )?§ (?:complaining|saying)'
  - '报.{0,3}(?:什么|啥)错|哪些?个?服务.{0,3}报错|^wh\w+ (?:services?|components?) (?:is |are |has |have )?(?:\w+ing )?(?:the most )?(?:errors|erroring)'
ask_lag: ['\b(?:keeping|catching|caught) up\b|\bin sync\b']
ask_figure: ['<ask_lag>|\bhow (?:many|much|long|big|large|full|deep|far|close|old|often|high|busy)\b|\bwhich version\b|\bwhat version\b|多少|多大|多长|几个|什么时候过期']
cause_or_measure: ['<cause>|<measure>']
ask_statement: ['^(?!.*?(?:<ask_whether>))']
one_machine: ['\b(?:the|our|this|that|any|which|each|per) <node>|节点|主机|机器|服务器']
error_log: ['\berror.log\b|错误日志']
only_pods: ['\bpods?\b']
asks_how: ['\bhow (?:to|(?:do|can|should|would) (?:i|we|you|one))\b|\b(?:runbook|playbook|procedure|steps|mean\w*|should|post-?mortem)s?\b|如何|怎|什么是|意思|步骤|手册']

# Questions about requests, which access lines answer.
status: ['(?<![\w.:/-])((?:non-)?(?:[1-5]xx|20[0-4]|30[1-4]|4[0-2]\d|499|50[0-4]))(?:s|ing)?(?![\w.:%])(?! ?(?:ms|[kmg]i?b|conn|lines))']
succeeding: ['\bsucce\w+|\b(?:go|going|went|gone) through\b|成功']
failing: ['\b(?:fail\w*|error\w*|broken|can''?t|cannot)\b|失败|错误|报错|出错']
ask_requests:
  - '<status>|<ask_route>|<ask_working>|(?<![\w/])/(?!var|etc|srv|mnt|data|home|opt|usr|tmp)\w'
  - '\b(?:how many|number of|total|count)\b.{0,20}\b(?:requests|responses|hits)\b|<ask_statuses>|\brequests?\b.{0,20}(?:<succeeding>|<failing>)|(?:<succeeding>|<failing>) requests?\b'
  - '\b(?:traffic|requests|load)\b.{0,20}\b(?:split|spread|balanced|evenly|going to)\b|\bgetting (?:any )?(?:traffic|requests)|多少个?请求|请求总数|(?:流量|请求|负载).{0,4}(?:均衡|均匀)|状态码|请求.{0,4}(?:失败|成功)'
  - '\bare we (?:throwing|returning|serving) (?:any )?errors'
  - '\bcaus\w+ any (?:errors|failures)'
  - '\bserved? (?:a|any) requests?\b'
ask_route: ['\b(?:endpoints?|routes?|urls?|paths?|pages?)\b(?<!page)|\b(?:which|what|the \w+) page\b|接口|页面']
ask_statuses: ['\b(?:status|http|response) (?:codes?|status\w*)\b|\bwhat (?:status|[45]xx)\b|状态码']
# "Can people still log in?", in words that no route need have.
ask_working:
  - '^(?:so |and )?can (?:the |our )?(?:people|anyone|we|\w+s) (?:still |even )?\w|\b(?:going|getting|go|get) through\b|\b(?:users?|customers?|people)\b.{0,30}\b(?:affected|impact\w*|see\w*|get\w*|notic\w*)|\b(?:customer|user).?(?:facing|impact)|\b(?:web)?site\b|网站|用户.{0,8}(?:影响|还?能)|还能.{1,6}吗'
  - '^does (?!§)(?:the )?\w+ (?:still )?work\b'
# A word of the question may then name a route: "are orders failing?".
ask_outcome: ['<failing>|<succeeding>|<ask_last>|\b(?:work\w*|load(?:s|ing)|affected|impacted|broken|fine|ok|okay|still)\b|正常|报错|影响']
ask_every_instance: ['^(?!.*(?:§|\bone is\b)).*(?:<ask_spread>)']
# About what a component calls, and not about what it serves.
ask_outbound: ['^(?:what|which|who|where)\b.*\b(?:to (?:reach|connect|call|resolve)|calling|dial\w*|external|third.party)\b']
connecting: ['\b(?:conn\w*|clients?)\b|连接|客户端']
ask_duration:
  - '<latency>|\b(?:slow\w*|fast\w*|longest)\b(?! ?(?:quer|log|consumer))|\bhow long\b.{0,40}\btak(?:e|es|ing)\b|慢(?!查询)|多久|多长时间'
  - '\bhow long\b.{0,40}\b(?:hang|wait)'
  - '<quantile>'
ask_one_request: ['\b(?:slowest|longest) (?:\S+ )?(?:request|call|response)|最慢的请求']

# The form of answer that is wanted.
ask_yes_or_no: ['^(?:so |and )?(?:any\w*|is|are|was|were|has|have|did|does|do)\b|吗|有没有|是否|^(?!wh|how).*\?<end>']
ask_either: ['\bor (?:was|is|did|has|just)\b|还是']
ask_count: ['\b(?:how many|number of|total|count|breakdown|split|spread|balanced|evenly|traffic)\b|多少|几[个次条]']
ask_share:
  - '%|\b(?:percent\w*|share|fraction|proportion|ratio|rate)\b(?! limit)|率|比例|占比'
  - '均衡|均匀'
ask_when: ['\bwhen\b|\b(?:what|which) time\b|什么时[候间]|几点|何时|啥时候|\btimestamp\b']
ask_how_long: ['\bhow long\b|多久|多长时间']
ask_first: ['\b(?:first|earliest)\b|第一|最早|首次']
ask_last: ['\b(?:last|latest|most recent|newest|still)\b|最后|最新']
ask_least: ['\b(?:which|what|who)\b(?! was| is the).*\b(?:least|lowest|fewest|less|fastest|faster)\b|哪.*最[少低]']
ask_common: ['\b(?:top|main|most (?:common|frequent)|commonest|noisiest)\b|常见|最多']
ask_slowest: ['\b(?:slow\w*|long\w*|duration)\b|慢|多久']
ask_each: ['\b(?:both|all)\b|都']
ask_hosts: ['<node>|\b(?:backend|upstream|instance)s?\b']
ask_trace: ['\b(?:stack ?trace|traceback)s?\b|堆栈']
ask_busy: ['\b(?:doing|stuck|working|processing|consuming|idle)\b|在处理|在工作|卡']
ask_recovered:
  - '\b(?:recover\w*|back (?:up|to normal|online)|come back|fixed|resolved|over yet)\b|恢复|好了[吗没]'
  - '\bstill (?:happening|going on|ongoing)\b|\b(?:cleared|died down|settled)\b'

# What can go wrong. Where no log line has such a word, the answer says so.
mishap: ['\b(?:bounc|defer|den(?:y|ie)|reject|refus|crash|panic|retr(?:y|ie)|dropp|deadlock|oom|kill|throttl|evict|block|abort|timeout|declin|expir|corrupt|segfault|failover|promot)\w*']
# An answer that leaves out one of these may be the opposite of what was asked.
decisive: ['<qualifier>|<mishap>|disks?|traffic|memory|cpu|磁盘|流量|内存']
qualifier: ['not|no|non|never|\w+n''t|without|except|since|before|after|during|until|不是|没有|除了|非|未|spike|surge']
# These never change an answer, and the second kind not once a component is named.
minor: ['\b(?:people|users?|customers?|folks|guys|things?|stuff|count|time|minutes|number|able|currently)\b(?!_)']
part_of_it: ['\b(?:containers?|apps?|applications?|instances?|process(?:es)?|replicas|(?<=§ )replica)\b|进程|实例|容器']

# Around a question, and dropped before it is read. `last_clause` matches all that stands before that clause.
preamble: ['^(?:(?:hey|hi|hello|(?:good )?(?:morning|afternoon|evening)(?=[,.!])|yo|ok|okay|so|hmm+|um+|uh+|sorry|quick (?:one|q|question)|btw|wait)\b[ ,.!:-]*)+(?=\w.{6})']
last_clause: ['^.*[,.;:—-] (?=(?:what|which|who|when|where|how|is|are|was|were|has|have|did|does|do|can|any)\w*\b.{4})|^.*[，。](?=.{4})']
afterthought:
  - '[,.;?] (?:i|we|need|just|because|cause|thanks|thx|pls|please|asking|for the)\b[^?]*$'
  - '(?<=\?) [^?]*$'
ask_anything: ['\b(?:any|every)thing\b|\belse\b|\bother\b|其他']
# Plain words only. A text to search for is never corrected.
often_mistyped: ['connected|connections|connection|database|latency|response|requests|replica|replication|version|memory|errors|exception|restart|restarted|queries|consumers|messages|certificate|evicted|evictions|timeouts|deployed|endpoint|instances|running|healthy|failing|waiting|average|postgres|redis|nginx|haproxy|rabbitmq|memcached|mariadb|mongodb|available']
missing_apostrophe: ['(?:(?<=\bwhat)|(?<=\b(?:how|who)))(?=s\b)|(?:(?<=\b(?:can|won|isn))|(?<=\baren))(?=t\b)']
search_order: ['\b(?:grep|search|find|containing|contains|matching|mention\w*)\b|包含|搜']
ask_crash: ['\bcrash(?:ed)?\b|崩溃']
ask_route_of: ['§ (?:endpoint|route|page|api|url|path)s?\b|§ ?(?:接口|页面)']
ask_reach: ['^(?:can|is) (?:the )?§ (?:still |even )?(?:able to )?(?:reach|talk to|connect to|get to|see)\b|^§ ?还?能(?:不能)?(?:连[上到通]|访问)']
ask_around_change: ['\b(before|after|since) (?:the |that |this )?(?:last |latest )?(?:§ )?(?:deploy\w*|release|rollout|restart|reload|(?:config )?change)\b|(?:发布|上线|重启|变更)[之以]?([前后])']
numbered_thing: ['(\b(?!port|last|past|than|over|under|above|below)[a-z]{3,}|订单|会话|用户|任务) ?(?:(?:id|number|no\.?) |#)?((?![1-5]\d\d(?!\d))\d{3,}|[\da-f]{8}-[\da-f-]{27})(?![a-z%]|[\w.:-]*\d)']
ask_version_now: ['\b(?:what|which) (?:§ )?(?:version|release|build)\b.{0,30}\b(?:is|are)\b(?!.*\b(?:before|previous))']
ask_all_well: ['^(?:is )?(?:all|everything) (?:good|green|ok|okay|clear|fine)\b']
ask_only: ['^is (?:it|this) (?:only|just) (?:the )?§<end>|\b(?:what|who|anything) else is (?:affected|hit|broken|failing)\b']
timed_out: ['\brequests (?:have |are )?tim(?:ed|ing) out\b']

logs: ['(?<!''t )(?<!not )(?<!to )(?<!/)\blog\b(?! ?in to)|(?<!/)\blog\b(?! ?(?:in|on|out)\b)|(?<!/)\blogs\b|\blogg(?:ing|ed)\b(?! ?(?:in|out)\b)|^<polite>(?:tail|grep)\b|\bstack ?traces?\b|日志|堆栈']
quote_sought: ['¶|<level_warn> (?:from|in|of) §']
level_error: ['\b(?:errors?|exceptions?|failures?|complain\w*|stack ?traces?|tracebacks?)\b(?! rate)|错误(?!率)|报.{0,3}(?:什么|啥)错|报错|异常']
level_warn: ['\b(?:warn(?:ing)?s?|complain\w*)\b|警告']
search_text:
  - \b(?:containing|contains?|matching|mentioning|mentions? of|that says?|with the (?:text|word)) (.{2,80}?)(?=<after_text>)
  - \b(?:search|grep|scan|check|look (?:in|through))\b.{0,30}?\bfor (.{2,80}?)(?=<after_text>)
  - \b(?:grep|find|any|search) (.{2,80}?) (?:in|from) (?:the )?(?:§(?:'s)? )?(?:logs?|§)
  - (?:包含|含有|带有?|关键[字词][是为:]?) ?(.{2,80}?) ?(?:的|<end>)|日志[里中]?面?(?:有没有|是否有|搜索?|查找?|找)(?:一下|下)? ?(.{2,80}?)吗?<end>
  - (?-i:\b([A-Z]\w*(?:Exception|Error))\b)
after_text: [' (?:in|from|on|since|over|during|between|for|last|past|today|yesterday|-n)\b|,|<end>']
logs_about_another: ['§.*\b(?:about|mention\w*|containing|from|with|connecting to|talking to) (?:the )?§']
not_search_text: ['§|\b(?:not|no|non|never|without|except|other|since|before|after|during|until|than|distinct|unique|minute|hour|second)\b|^(?:the |any |some |recent )?(?:<level_error>|<level_warn>|logs?|anything)$|^(?:the )?(?:last|past)\b']

pods: ['\b(?:pods?|containers?|replicas?)\b|容器|副本']
pod_trouble:
  - crash.?loop|image.?pull|errimage|oom.?kill|\boom(?:ed)?\b|\bevict|unschedul|containercreating|\brestart(?:s|ed|ing)\b|\brestart count|^did\b.{0,40}\brestart\b|\bkubectl (?:get|describe) po
  - <pods>.{0,40}\b(?:pending|ready|stuck|fail\w*|crash\w*|start\w*|dying|running|status|unhealthy|healthy|broken|ok|wrong)\b|\b(?:pending|stuck|failing|broken|unhealthy|bad|wrong with)\b.{0,20}<pods>
  - (?:反复|一直|不断|频繁|老是|总是?)在?重启|重启(?:了?几次|了?多少|次数|过|了)|起不来|驱逐|拉不[到下]|镜像拉取|调度不|<pods>.{0,12}(?:状态|正常|异常|挂|问题)

cause:
  - '\bwhy\b|\broot.?cause|\brca\b|\binvestigat|\bdiagnos|\btroubleshoot|\bdebug\b(?! logs?)|\bdig in|\bthe bottom of\b|\blook into\b|\bfigure out\b|\bfind out\b|\bany ideas?\b|\bcaus(?:e|ed|ing)\b(?! any)'
  - '\b(?:what|wtf|wth)(?:''s| is| has| was| the hell| the heck)? (?:is )?(?:going on|happen\w*|wrong|broke\w*|up with|went wrong)|\bdid\b.{0,50}\bbreak\b'
  - '\b(?:dying on|what died|what(?:''s| is) killing|(?:which|what) (?:component|service|part) (?:is|has) (?:broken|failed|at fault|the problem|to blame))\b|\bculprit\b|\bbottleneck\b|^is (?:this|it) an? .{1,30} (?:problem|issue)<end>|哪个(?:组件|服务)出了?问题'
  - '为什么|为啥|为何|原因|根因|排查|定位|诊断|怎么回事|咋回事|怎么了|咋了|(?:什么|啥)(?:问题|情况)|导致|引起|分析.{0,30}(?:故障|问题|异常|事故)'
  - '^(?:is|could|was) it (?:be )?(?:the )?(?:§|<kind>)<end>'
  - '\bwhat''s behind (?:it|this|that)\b|\bis it us or\b|^is (?:the )?(?:§|<kind>) (?:the (?:problem|cause|issue)|to blame|at fault)'
alerts: ['\b(?:any|what|which|list|show|active|firing|current|open)\b.{0,20}\balerts?\b|\balerts? (?:firing|for|on)\b|^alerts?<end>|\b(?:what''s|anything) firing|(?:有|哪些|当前|看|查).{0,8}(?:告警|报警)']
health:
  - '\bhealth|\bstatus\b(?! code)|\brecover(?:ed)?\b|\bback (?:up|to normal|online)\b|\bcome back\b|\bhow(?:''s| is| are| was)\b|\ball (?:good|green|ok|clear)\b|\bany(?:thing)? (?:actually |really |currently |else )?(?:issues?|problems?|wrong|broken|unusual|on fire)\b'
  - '^(?:so |and )?(?:is|are|was|were|everything)\b.{0,50}\b(?:ok|okay|(?:(?<=thing )|(?<!ing ))(?<!ed )up|down|alive|fine|good|green|normal|working|stable|alright|affected|involved|hit too|still \w+)\b|§ (?:\w+ )?(?:ok|okay|alive|fine|good)\?|§ (?:still )?up\?'
  - '健康|状态(?!码)|状况|正常[吗么不]|正不正常|是否正常|恢复|活着|还好[吗么吧]|稳定[吗么]|好了[吗没]|怎么样|咋样|如何了?<end>|(?:有没有|有无|是否有)(?:异常|问题)|[有没](?:异常|问题)[吗么吧]|挂了[吗没]'
  - '^\S+ (?:ok|okay|fine|good)\?|\bwhat''s different\b|<ask_recovered>'
glance: ['\b(?:check(?: on)?|look at) §|(?:看|查|检查)(?:一下|下|看)? ?§|^§<end>']

cpu: ['(?<!many )\b(?:cpus?|cores)\b(?<!many cpu cores)|处理器']
memory: ['(?<!r[ua]n out of )\b(?:mem|memory|ram|rss|heap)\b|内存']
disk: ['\b(?:disks?|storage|filesystems?)\b|磁盘|硬盘|存储']
latency: ['\blatenc|\bp\d{2,3}\b|\bresponse times?\b|\brt\b|\bhow (?:fast|slow)\b|\b(?:slow|fast)(?:est|er than)\b|(?<=\bis )(?:slow|fast)er\?|\bhow long\b.{0,30}\b(?:requests?|respond|taking)\b|延迟|延时|时延|响应时间|耗时']
errors: ['\b(?:error|failure|5xx|success) (?:rate|ratio|percentage)s?\b|(?:%|\b(?:percent\w*|share|fraction|proportion)) of\b.{0,40}\b(?:fail|error|5xx)\w*|错误率|失败率|成功率']
traffic: ['\b(?:[qrt]ps|throughput|traffic)\b|\brequests? (?:rate|per|volume|count)|\bhow many requests\b(?!.{0,30}(?:fail|error|5xx|\d{3}))|\bbusiest\b|流量|每秒.{0,4}请求|请求量|吞吐|请求数|调用量']
measure: [<cpu>, <memory>, <disk>, <latency>, <errors>, <traffic>, '\bmetrics?\b|\bresource (?:use|usage)\b|指标|资源使用']
quantile: ['\bp(\d{2,3})\b|\b(\d\d)th percentile']
median: ['\bmedian\b|中位数?']
per_node: [<node>]
per_pod: ['\b(?:pod|container|instance|replica)s?\b|容器|实例|副本']
per_service: ['\b(?:service|app|workload|deployment)s?\b|服务|应用']
promql:
  - '\b(?:sum|avg|min|max|count|topk|bottomk|i?rate|increase|histogram_quantile|\w{3,8}_over_time)(?: (?:by|without) ?)?\([ -~]*[)\]}](?: ?[-+*/<>] ?[\d.]+)?'
  - \b[a-z_][\w:]*\{\w+ ?[=!][ -~]*\}
  - ^[a-z]+(?:_[a-z0-9]+)*_(?:total|seconds|bytes|count|sum|ratio|info|active|messages)$

worsening:
  - \b(?:spik\w*|jump\w*|surg\w*|doubl\w*|tripl\w*|climb\w*|shot up|went up|going up|dropp\w*|tank\w*|through the roof|pegged|maxed|leak\w*|(?:too|so|very|is|are|really) high|is full|blew up|exploded)\b
  - 飙|突然|突增|暴涨|暴跌|激增|升高|变高|上涨|下跌|掉了|打满|满了|爆了|[很太过好偏]高|泄[漏露]
trouble:
  - <worsening>
  - \b(?:slow\w*|sluggish|lag\w*|down|broken?|fail\w*|errors?|erroring|outage|incident|tim(?:e[sd]?|ing) ?outs?|5(?:xx|0\d)s?|crash\w*|degrad\w*|stuck|hang\w*|flak\w*|unavailable|unreachable|paged|complain\w*|on fire|throwing|acting up|never|nobody can|unable to|cannot|can'?t)\b
  - \b(?:not|isn'?t|aren'?t|doesn'?t|won'?t|stopped) (?:work|load|respond|go|confirm|process)|\bsomething(?:'s| is) (?:off|wrong)|\b(?:users|customers) (?:say|report|are)
  - 慢|卡|挂了|崩|炸|宕|报错|错误|失败|超时|故障|异常|不可用|打不开|不了|不上|无法|不通|堆积|积压|投诉|反馈|出问题|有问题|告警|报警
narrowing:
  - ^(?:(?:and|now|what about|how about|same) )?(?:per|by|for each) (?:<per_node>|<per_pod>|<per_service>)<end>
  - ^(?:and|now|what about|how about) (?:the )?(?:<cpu>|<memory>|<disk>|latency|<errors>|<traffic>)<end>
  - ^(?:(?:and|now) )?(?:only|just) (?:the )?(?:<level_error>|<level_warn>)<end>
  - ^那?(?:按 ?(?:<per_node>|<per_pod>|<per_service>) ?[看分呢]?|只看(?:<level_error>|<level_warn>)的?| ?<measure> ?呢)<end>
again:
  - ^(?:and|now|then|ok|what about|how about|same|for|in|only|just)\b|\b(?:again|retry|refresh|rerun|instead|earlier|later|before that)\b
  - 呢<end>|换成|改成|往前|往后|再[查看试来跑早]|重试|刷新|同样|只看

# What each form of answer takes into account. Any other word of the question is named as left out.
used_by_any: ['\b(?:long|often|high|low|set|configured|value|stat(?:u)?s|figures?|metrics?|either)\b|指标|设置']
used_by_logs:
  - '\b(?:last|first|latest|top|tail) \d+\b|<logs>|<level_error>|<level_warn>|<ask_first>|<ask_last>|内容|记录|搜索?|查找|包含|含有|关键[字词]|常见|最多|[打输]印?出?|报|时候|时间'
  - '\b(?:lines?|entr(?:y|ies)|messages?|things?|output|files?|search|find|scan|pull|fetch|display|view|read|list|print\w*|wr[io]t\w*|emit\w*|produc\w*|thr[oe]w\w*|rais\w*|complain\w*|sa(?:id|ying)|contain\w*|match\w*|mention\w*|text|word|common\w*|frequent\w*|often|main|noisiest|appear\w*|occur\w*|seen|show\w*|instances?|components?|only|through|types?|kinds?|time|access|interesting|unusual)\b'
  - '\b(?:apps?|applications?)\b'
used_by_requests:
  - '\b(?:gateway time.?outs?|bad gateway|<timed_out>)\b'
  - '<status>|<failing>|<succeeding>|<ask_first>|<ask_last>|<ask_when>|\b(?:endpoint|route|url|path|page)s?\b|接口|页面|<ask_share>|<ask_count>|<logs>|<load_balancer>|请求|响应|返回|状态码?|正常|影响|开始|出现|恢复|网站|流量|负载|均衡|均匀'
  - '\b(?:requests?|responses?|hits|http|status\w*|codes?|distribution|answered|handled?|received?|sen[dt]|served|seen|thr[oe]w\w*|through|access|came|come|instances?|backends?|ended|lines|start\w*|beg[ia]n|occur\w*|since|between|(?:web)?site|work\w*|load(?:s|ing)|affected|impact\w*|fine|ok|okay|up|down|recover\w*|back|calls?|worst|edge)\b'
  - '\b(?:busiest|popular|top|placed|created|completed|spread\w*|nodes?|only|caus\w+|servers?)\b'
used_by_table:
  - '(?:resource |success )?(?:\bcpu\b|<errors>|<traffic>|\blatenc\w*|<latency>|<disk>|(?<!total )\b(?:mem|memory|ram)\b(?!.*in total)|内存)|<per_node>|<per_pod>|<per_service>|<median>|<quantile>|使用率|占用|利用率|最[高多大慢]'
  - '\b(?:which|what|who)\b(?= (?:\w+ )?(?:is|has|uses)\b).{0,24}\b(?:highest|worst)\b|\b(?:hog\w*|eat\w*|consum\w*|burn\w*|utili[sz]ation|percent\w*|requests?|second|process\w*|components?|busy|metrics?|graph|plot)\b'
  - '<load_balancer>'
used_by_health:
  - '<health_words>|<technology>|健康|状[态况]|正常|恢复|活着|还?好|稳定|异常|问题|挂|宕机|运行|在线|检查'
  - '\b(?:not|\w+n''t|running|affected|involved|hit|reachable|respond\w*|answering|resolving|dead|recover\w*|come|back|online|clear|issues?|problems?|wrong|broken|unusual|fire|things|system|stack|site|components?|instances?|targets?|cluster|prod\w*|well)\b'
  - '\b(?:fail\w*|error\w*|trouble|outage|incident|crash\w*|loop\w*|only|hung|stuck|frozen|web)\b|报错|故障|网站|系统'
  - '连得[上通]|能连[上通]|\b(?:processing|idle|both)\b'
  - '<ask_recovered>|\bdifferent(?: from before)?\b|\bbad\b'
  - '挂掉|实例|\bcontainers?\b'
  - '\bpages?\b'
used_by_alerts: ['\b(?:alerts?|firing|active|open|list)\b|告警|报警']
used_by_pods: [<pod_trouble>, <pods>, <used_by_health>, '\b(?:list|\w+ing|ds?|ed|back.?off)\b']
used_by_changes:
  - '(?:<about_deploys>|<about_restarts>|<about_settings>|chang|migrat)\w*|变更|改动?|之前|原来|时候|时间'
  - '\b(?:first|instances?|servers?|box(?:es)?)\b|部署|几点'
  - '容器|<generic_kind>'
  - '\b(?:before|previous\w*|prior|old|trend|running|made|time|system|containers?|came|come|up|after|around|beg[ia]n|tried|loop\w*|crash\w*|just|back)\b'
  - '<status>|\bstart\w*'
used_by_onset:
  - '\b(?:since|start\w*|beg[aiu]n|first|long|time|down|stop\w*|die|crash|break|broken|exit|hang|freeze|shut|problems?|trouble|outage|things|wrong|fail\w*|errors?)\b|时候|时间|几点|开始|挂|停|宕'
  - '\b(?:show\w* up|jump|spike|respond\w*|timestamp|unresponsive)\b'
used_by_calls:
  - '\b(?:(?:depend|call|talk|connect|prox|forward|rout|send|upstream|downstream|backend)\w*|rel(?:y|ies)|traffic|requests|front|behind|sits|goes|down|dies|direct\w*|other|components?|apps?|topology|external|third|party|through|apis?|clients?)\b'
  - '<generic_kind>|依赖|调用|上下游|影响|挂|宕机|停'
  - '\b(?:outside|outbound|reach\w*|hosts?)\b'
used_by_callers:
  - '<used_by_calls>'
  - '\b(?:break|fail|affect|impact|suffer)\w*'
used_by_owner: ['\b(?:own\w*|team|responsible|page|contact|call|belongs?|maintains|looks after)\b|负责人?|团队|找|归']
used_by_components: ['\b(?:list|components|things|apps|running|monitored|make|up|stack|system)\b|组件']
used_by_identity:
  - '\b(?:describe|port|address|technology|sort|type|listen\w*|running)\b|<node>|端口|地址'
  - '\bwhose\b'
used_by_figures:
  - '\b(?:set|configured|value|figures?|since(?= when)|either|short|raised|reached)\b|指标|设置|配置'
  - '\b(?:start|begin)(?= \w+ing)|\bthrough\b'
used_by_messages:
  - '<logs>|<ask_first>|<ask_last>|<ask_when>|<succeeding>|\b(?:lines?|often|(?:start|beg[ia]n)(?= \w+ing|<end>)|work\w*(?<!worker)(?<!workers)|ok|okay|fine|normal\w*|mention\w*|complain\w*|talk\w*|bec[oa]me|generated|written|saved|own|appear\w*|occur\w*|through|running)\b|开始|一次|正常'
  - '\b(?:error )?code\b(?<!exit code)'
used_by_timings:
  - '<ask_duration>|<latency>|<median>|<quantile>|<used_by_requests>'
  - '\b(?:latenc\w*|long|typical\w*|average|avg|mean|usual\w*|well|max\w*|high\w*)\b|平均|要等|才'
  - '\b(?:hang\w*|wait\w*|single|ms|reqs?|before they.*)\b'

# Where a name stands. What is found there counts only if it is not an ordinary word.
name_place:
  - '\b(?:is|was|has|how''s|hows|about) (?:the )?(<name>)(?: service)?(?= (?:ok|okay|up|down|alive|healthy|fine|doing|recovered|using|eating|hogging|logging|so|slow|failing|still)\b|<end>)'
  - \b(<name>)(?:'s)? (?=(?:error )?logs?\b|pods?\b|service\b|health\b|status\b|<measure>)
  - '\b(?:(?:logs?|pods?|status|health|check|usage|alerts?|<measure>) (?:of|for|on|from)|tail|restart|reboot|bounce|scale(?: up| down| out)?|bump|roll ?back|revert|why not|owns|owner of) (?:the )?(?:deploy(?:ment)?[ /])?(<name>)'
  - (?<![\w./=-])(<name>) ?(?=的|服务|现在|最近|正常|恢复|日志|回滚|扩|缩|重启|呢|还)|(?:重启|回滚|扩容|缩容|不是)(?:一下|下)? ?(<name>)
ordinary:
  - '<kind>|<measure>|<pods>|<pod_trouble>|<action_verb>|<level_error>|<level_warn>|latency|traffic|evidence|proof|(?:web)?hook'
  - 'the|this|that|these|those|it|its|them|they|we|our|my|me|you|your|an|any|all|some|each|every|everything|anything|things|there|both|no|not'
  - 'of|for|on|in|to|by|per|from|with|and|or|at|up|out|down|over|since|about|than|back|now|then|please|pls|again|still|only|just|also|same|what|which|whose|how|why|is|are|was|were|has|have|do|does|did|many|much|more|most|less'
  - 'show|get|list|check|see|find|search|grep|tail|pull|give|fetch|display|view|read|query|plot|graph|compare|kubectl|describe|using|use|uses|used|usage|rate'
  - 'last|past|previous|recent|latest|current|today|yesterday|tonight|morning|earlier|later|top|high|highest|low|lowest|worst|average|avg|mean|peak|max|total|overall|quick|free|new|old'
  - 'broken|failing|failed|pending|stuck|bad|unhealthy|healthy|running|crashing|ready|slow|slowest|busiest|debug|info|fatal|raw|full|request|requests|response|http|k8s|kubernetes'
  - 'logs?|access|whole|health|status|alerts?|services?|apps?|application|workloads?|deploy|deployments?|release|change|version|namespace|ns|cluster|system|site|prod|production|staging|one|(?:do|go|happen|work|look|show|fir|contain|match|check|exist|remain|follow|hogg|eat|burn|consum|tak)ing|overnight'
  - '<trouble>|<ask_route>'
  - 'primary|standby|master|secondary'
# Words that here are not the short form of a name such as search-api or metrics-server.
not_a_name: ['\bsearch(?= (?:the|for|in|through|logs? for)\b)|^search(?= \S+ logs)|(?<![\w.-])(?:logs?|metrics?|alerts?|nodes?|pods?|status|health|webhook)(?![\w.-])']
refers_back: ['\b(?:it|its|it''s|that|this|them|their|same)\b|它|这个|那个|该服务']
quoted: ['"([^"]{1,200})"|“([^”]{1,200})”|「([^」]{1,200})」|`([^`]{1,200})`|(?<!\w)''([^'']{1,200})''(?!\w)']
