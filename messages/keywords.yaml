# How a question's words are matched with metric names, titles and log lines.

# These say nothing of what is asked for.
ignored: >-
  a about again all am amount an and any anyone anything are as at be been being by can check could count current
  currently did do does doing during each ever far for from get gets getting give go going got had has have having how i if in into
  is it its just keep kind know last lately latest level like look many me metric metrics moment much my new no not now number of on one or
  our out over overall per please present really recent recently return returned returning right roughly s see seeing serve serving service show sit sitting so some still
  take taking tell than that the their them there these they this those times to today total us usage use used uses using value was
  we were what whats when where which while who whom whose why will window with would yet you
  according anywhere attached both heavy same under
  actually already also anybody approximately else exactly happen here maybe somebody someone something tonight very
  empty half services component components too altogether approx around almost across combined compare compared comparison versus vs either entire whole
  above below exceed exceeded exceeding more most top bigger biggest larger largest greater higher
  aren isn wasn weren doesn didn hasn haven don won got reach reached report reported reporting run say says set
  experiencing stand stands currently kindly thanks hey exist exists live whether quick quickly
  throw throws throwing threw itself
  try tries tried trying giving gives gave think thinks come comes came coming went gone goes shows showing shown showed pls plz
  couple few mins really basically literally even them us ours mine yours something looks looking seem seems seen anymore
  need want wanna lot lots supposed put made make makes making did doing done stays stay keeps kept let lets way bit
  happened happening happens occurred involved named called via off hows whos theres im ive cant well manage managed according point thru outgoing typically consume consuming consumes sort presently atm rn
ignored_characters: 的了吗呢吧啊呀么是有没不在现目前当请问一下多少个几条次台些哪什啥谁这那它我们你帮看查给和与及或都还也又就共总数量用使占已经过到上里中为被把对于各每别分最近情况怎样如何得更比否务服正出处理大概约高

# What does not mean the sum of its words: a regular expression, and the words that stand for it. Replaced in this order.
phrases:
  r[ua]n out of (?:memory|heap): oom
  (?:run|runs|running|ran) (?:out of|low on|short of): free
  (?:run|runs|ran) out|good (?:for|until)|due for renewal: expire
  how (?:close|near)|close to|near(?:ing)? (?:its|the)|used up: share
  head ?room: free
  fill(?:s|ed|ing)? up: full
  npes?: null pointer
  (?:deploy|release) (?:go|went) out: deploy
  'hit(?:ting)?(?= any| an? |\W*$)(?<!cache hit)': ''
  read.only: readonly
  '(?:missing|lose|lost|losing|no)(?: the)?(?: \S+)? metrics': scrape down
  queued up: queued
  '(which\b.{0,60}) is (?:the )?(primary|master|replica|standby|secondary)': '\1 role \2'
  '(?:vs|versus|against|compared to|out of) (?:the |its )?(?:max\w*|limit)': share
  'go(?:es|ing|ne)? out|went out|leave|leaving': send
  '(?:go|went|gone) away': down
  "(?:can'?t|cannot|won'?t|unable to)(?= \\w)": fail
  'shut(?:s|ting)? (?:it )?down': shutdown
  '(?:short|low) (?:on|of)': free
  (?:back|pil|build)(?:ed|ing) up: waiting
  (?:keep(?:s|ing)?|catching|caught) up|in sync: lag
  timed? outs?|timing out: timeout
  5xxs?|500s?: error request
  '([1-4]xx|[1-5]\d\d)(?:s|ing)': '\1 status'
  '(?:above|over|below|under|than|exceed\w*) [\d,.]+ ?(?:%|[kmg]i?b|ms)?': ''
  '(which\b.{0,60})\b(?:highest|worst)': '\1'
  '(which\b.{0,60})\b(?:lowest|fewest|smallest|less|fewer)': '\1 least'
  'how high did(.{0,60})\b(?:go|get)': 'peak \1'
  'how low did(.{0,60})\b(?:go|get|drop)': 'lowest \1'
  '(?:was|were) the max(?:imum)?|max(?:imum)?(?= (?:\w+ )?(?:latency|lag|load|response|delay|seen|reached|observed))': 'peak'
  'going (?:up|down)|over time': 'trend'
  '(?:before|at the (?:start|beginning) of) (?:the|this|it) ?(?:incident|outage|problem|trouble|window|recording|started|began)?': 'earlier '
  'at the (?:start|beginning)': 'earlier'
  '((?:did|has|have)\b.{0,60})\b(?:drop|dropped|increase|rise|risen|fall|fallen|change|changed)(?=\W*$)': '\1 trend'
  'on v?\d+\.\d+\.\d+(?!\.\d)': 'version'
  'total (?:ram|memory)(?!.{0,60} us)|(?:ram|memory)(?= does .{0,60} have in total)': 'memory installed'
  'behind(?= §| the)|hit(?= (?:its |the )?(?:max|limit))': ''
  '(5|15)-min\w*': '\1 minute'
  '(?:at )?the end(?: of the (?:window|recording))?|(?:the|this) (?:recording|incident)': ''
  'response times?': 'latency'

# Each line's words mean the same as its first.
synonyms:
  - connection conn conns client session 连接 会话 客户端
  - memory mem ram rss 内存
  - cpu core processor 处理器
  - disk filesystem storage volume mount 磁盘 硬盘 存储
  - limit max maximum cap capacity allowed allow ceiling 上限 最大 限制
  - free available avail left remaining spare idle 剩余 剩 可用 空闲
  - size big large 大小 多大
  - certificate cert tls ssl https 证书
  - expire expiry expiration valid 过期 到期
  - queue 队列
  - waiting wait pending queued blocked stuck piled backlog 等待 阻塞 积压 堆积
  - error fail failure failed failing errored erroring 错误 失败 报错 出错
  - request req 请求
  - rate second sec throughput qps rps tps 每秒 速率
  - latency slow slower slowest duration 慢 响应时间 延迟 耗时
  - replica replication slave standby secondary 从库 复制 主从 同步
  - lag behind delay 落后 滞后
  - descriptor fd fds filedesc 描述符 句柄
  - database db 数据库
  - message msg msgs sms 短信 消息
  - transaction tx xact txn 事务
  - thread 线程
  - lock contention 锁
  - hold held holder 持有 占着
  - deadlock 死锁
  - key 键
  - version 版本
  - load 负载
  - heap 堆内存
  - consumer 消费者
  - hit 命中
  - uptime 运行时间
  - percent percentage ratio share full exhausted saturated maxed utilization utilisation 百分比 使用率 满
  - endpoint route url uri 接口
  - evict eviction 淘汰 驱逐
  - probe 探测 探针
  - pool 池
  - query 查询
  - index 索引
  - peak highest worst 峰值 最高
  - lowest min minimum 最低 最小
  - least 最少
  - average avg mean 平均
  - trend earlier grow grew grown increasing increased rising rose climbing shrinking decreasing decreased falling draining 趋势 增长 上涨 涨 上升 下降
  - active 活跃
  - common shared  # shared_buffers is no share
  - send sent 发送
  - item entry entries 条目 条数据
  - goroutine 协程
  - busy 忙碌 繁忙
  - publish 发布
  - process 进程
  - file 文件
  - timeout 超时
  - worker 工作进程
  - job task 任务
  - traffic busiest 流量
  - instance 实例
  - primary master leader 主库 主节点
  - shutdown stop 停止 关闭 停
  - crash die dying died 崩溃
  - directory dir folder 目录
  - clean graceful gracefully cleanly
  - notify notifier notification 通知
  - acknowledge ack acked unacked unacknowledged confirm 确认
  - catalog catalogue
  - mail email emailed smtp 邮件
  - order 订单 下单
  - payment pay 支付 付款
  - invoice 发票
  - search 搜索
  - login logins auth auths authentication 登录 认证
  - password 密码
  - permission 权限
  - refuse reject deny denied denying 拒绝
  - bounce 退回 退信
  - retry 重试
  - alarm 警报
  - signal 信号
  - port 端口
  - module 模块
  - table 表
  - exception 异常
  - target 目标
  - scrape 抓取
  - role 角色
  - readonly 只读
