# Each language has the same keys, with the same placeholders.

# An investigation's steps, reasoning and summary
ask.which: 有多个同名服务：{choices}。请问是哪一个？
ask.unknown: 没有任何数据源包含名为 {name} 的服务。最接近的名称有：{nearest}。你指的是哪一个？
ask.reason: 检索知识库。
ask.nothing: 知识库中没有能回答这个问题的内容。
ask.passages: 以下段落与问题最接近。
ask.not_live: 以上内容来自文档，不代表系统当前状态。
ask.dropped: 模型的 {count} 句话没有来源支持，已删去。
ask.no_prose: 模型未能作答。{problem}
blind.hidden: '{name} 的问题指向你权限范围之外的服务。'
blind.hidden_hint: 请权限范围更大的同事查看。
check.no_probe: 没有名称或标签为 {tag} 的探针。
check.no_value: 本次排查没有可用的 {name}。
claim.normal: 已检查且正常：{aspects}
claim.line: 调用栈指向 “{path}” 第 {line} 行：“{text}”
claim.commit: “{path}” 第 {line} 行最近一次变更于 {at}，提交 “{id}”，作者 “{author}”：“{subject}”
hint.case: '{day} 的相似故障由 {entity} 的 {cause} 引起，经 {person} 确认（{id}）。{note}'
hint.document: '{entity} 的历史故障：{title}（{id}）。'
language: Chinese
list.separator: 、
next.owner: 通知 {name} 的负责人 {owner}。
next.narrow: 如果问题仍在，请带上服务名、时间或链路 ID 再次提问。
next.advice: '{name}。{advice}'
next.guardrail: 注意事项：{guardrail}
note.request_not_found: 日志和链路中均未找到请求 {id}，因此检查了整个时间窗口。
note.stalled: 连续两次深入排查均无进展，仲裁者已停止。
note.forbidden: 部分建议涉及此处禁止的操作，已略去。
note.claim_dropped: 一条结论因与证据 {id} 不符而被删除。
note.fell_back: 模型未能完成分析，结论仅来自规则。{problem}
note.failed: 模型的 {role} 环节未能完成。{problem}
note.unchanged: 模型没有找到能改变规则结论的证据。
note.dropped: 模型有 {count} 条论断未通过证据核对，已被舍弃。
note.malformed: 模型 {role} 环节的回答有一部分无法解析，已被略去。
note.wrote_call_as_text: 模型把工具调用写成了文本，已从文本中解析或要求重发。请确认该端点已开启工具调用。
note.repeated_call: 模型重复了同一个工具调用，已被拒绝。
note.called_unknown_tool: 模型调用了未提供给它的工具，已被拒绝。
note.ran_out_of_turns: 模型的一个专项排查达到轮次上限，已被终止。
note.refused: 模型怀疑 {name}，但未被采纳：{why}
note.stale: “{title}”可能已过期（{why}），请先核实。
note.conflict: “{title}”与“{other}”相互冲突。
note.conflict_says: 前者：{this} 后者：{other}
note.candidate: 已保存为候选案例。原因确认后请运行：rootcall cases confirm {id}
note.not_kept: 案例未能保存。{problem}
note.other_version: 调用栈与仓库中的 {path} 不符。请将仓库的 revision 设为已部署的版本。
note.unread: 无法沿调用栈读取源码。{problem}
reason.echo: 其依赖 {name} 存在异常，可以解释这里的现象。
reason.front: 它很可能就是 {name} 的访问地址：调用方相同，异常相同且同时出现。
reason.starves: 请求要经过它才能到达 {names}。
reason.shielded: 它与 {names} 之间的服务均正常。
reason.not_slow: 它表现为失败，而反馈的问题是变慢。
reason.not_fail: 它表现为变慢，而反馈的问题是失败。
reason.hiccup: 它在一分钟内自行恢复。
reason.began_earlier: 在调用方出现症状之前很久它就已如此。
reason.deepest: 它调用的下游都无法解释其异常。
reason.cycle: 它与 {names} 相互调用且同时异常，无法凭调用方向区分。
reason.unmapped: 它的依赖关系未知，异常可能只是从别处传导而来。
reason.too_small: 它的异常幅度太小，不足以解释 {names} 的异常。
reason.spreads: '{metric} 在它及其调用方（{names}）上升，而在其依赖中没有上升。该指标的含义未知。'
reason.explains: 它可以解释依赖它的 {names} 的症状。
reason.unconnected: 出现症状的服务都不依赖它。
reason.harmless: 它的请求在已测量的各方面与之前一致。
reason.in_focus: 它位于 {names} 的调用路径上。
reason.out_of_focus: 它不在 {names} 的调用路径上。
reason.over_before: 它在后来的异常开始之前已经结束。
reason.began_later: 它晚于大多数症状出现。
reason.after_neighbour: "它自身没有变更，但 {names} 恰在此时有变更，问题可能由此引发。"
reason.before_neighbour: 它刚发布，未做变更的 {name} 就开始无法处理收到的内容。
reason.gets_new_input: 来自 {name} 的新查询或新数据可以解释这里的现象。
reason.after_change: 它在变更后不久出现异常。
reason.only_new_instances: 只有应用了该变更的实例受影响。
reason.old_instances_too: 它有过变更，但未应用变更的实例同样异常。
reason.some_instances: 只有部分实例受影响：{names}。
reason.shared_node: '{names} 在该节点上的实例均出现异常。'
reason.crossing_node: 对 {names} 的调用都要进出该节点，且均出现异常。
reason.beside_hidden: 它调用的一个服务同样异常，但该服务不在你的权限范围内。
reason.on_bad_node: 依赖节点 {name} 的其他服务也出现异常。
reason.surge: 流量先在这里上涨，随后 {names} 不堪重负。
reason.under_surge: 它的压力来自经 {name} 进入的流量。
reason.above_hidden: 它依赖一个你权限范围之外的服务，那里的问题可能就是原因。
reason.callers_mistake: '{name} 本身没有问题，因此是该调用方的请求有误。'
reason.turns_away: 它只是因为 {name} 自身的错误而拒绝了该调用方。
reason.told_by: 这与 {name} 的故障是同一个，且只影响了该服务。
reason.measured: 它的一项新测量数据在故障期间发生了变化；原因是模型对该数据的解读。
reason.logged: 它写出的或提到它的一条日志与症状同时出现；原因是模型对该日志的解读。
step.confirm_line: 核实模型引用的日志是否为新出现或激增。
reason.lead: 模型提供的线索。数字已核对，但尚无证据表明它们异常。
settle.revert: 在 {name} 的一个实例上撤销变更，观察该实例是否恢复。
settle.after_dependency: 待 {other} 恢复后，观察 {name} 是否仍然异常。
settle.trace: 一条经过 {name} 的异常请求链路可以判断问题在它自身还是其下游。
settle.direct: 从另一台机器直接调用 {name}，看是否同样缓慢或失败。
settle.shed: 限制经 {name} 进入的流量，看下游服务是否恢复。
settle.drain: 将一个受影响的实例迁出 {name}，看它是否恢复。
settle.relieve: 修复或替换 {name} 的一个受影响实例，观察症状是否消失。
signal.metrics: 指标
signal.logs: 日志
signal.traces: 链路
step.topology: 先了解调用关系。
step.scan: 对比时间窗口与之前的基线。
step.changes: 查看近期变更。
step.request: 查找请求 {id}。
step.separate: 进一步区分 {names}。
step.example: 获取一个体现该故障的请求。
step.lines: 获取结论所统计的几条日志。
step.runbook: 查找匹配的运维手册。
step.playbooks: 查找适用的处置剧本。
step.playbook: 读取剧本“{title}”。
step.probes: 查找剧本所需的探针。
step.cases: 查找相似的历史故障。
step.repositories: 查找可疑服务的代码仓库。
step.line: 沿调用栈定位到源码行。
step.blame: 查看该行最近一次变更。
summary.cause_found: 根因在 {name}：{title}。
summary.likely: 最可能的根因在 {name}：{title}。
summary.second: 另有一个独立故障在 {name}：{title}。
summary.inconclusive: 未能确定根因。最可疑的是 {name}：{title}。
summary.no_lead: 未找到根因，也无法确认系统健康。
summary.rival: '{name} 的可能性与之相近：{title}。'
summary.unseen_slow: 已检查的数据都无法反映请求耗时。
summary.unseen_fail: 已检查的数据都无法反映请求是否失败。
summary.no_data: 该时间窗口内没有可供分析的数据。
summary.healthy: 已检查的各项在该时间窗口内均未显示故障。
summary.restricted: 你权限范围之外的服务未被检查。可指定你的某个服务单独询问。
summary.covers: 检查范围：{names} 的{aspects}。
summary.components: '{count} 个组件'
summary.missing_signals: 有些故障只在{signals}中可见，而这次没有这类数据。
summary.unrelated: '{names} 存在与此无关的故障。'
summary.subject: 没有名为 {name} 的服务；以下是该时间窗口内的故障，未必是你所问的问题。
summary.found: 最可能的原因在 {name}：{title}。这是模型的发现，其证据已由代码核对。
summary.probe: 监控数据未见异常，但探针 {probe} 发现了问题，原因未明。
why.unmeasured: 没有引用故障期间发生变化的新测量数据，也没有引用随故障出现的日志。
why.weighed: 规则已经权衡过这项信号。
why.normal: 它所指的方面经检查是正常的。
why.victim: 它所调用的下游本身就有问题。
why.unconnected: 那里的问题无法传导到受影响的服务。
why.late: 它的变化晚于症状出现。

# Reports, and the terms for verdicts, kinds and aspects
term.verdict.cause_found: 已定位根因
term.verdict.inconclusive: 尚无定论
term.verdict.healthy: 未见异常
term.headline.inconclusive: 现有证据不足以确定根因
term.headline.healthy: 未发现故障
term.others.cause_found: 其他可能
term.others.inconclusive: 线索
term.others.healthy: 微弱信号
term.other.cause_found: 其他可能
term.other.inconclusive: 线索
term.other.healthy: 微弱信号
term.status.ok: 成功
term.status.empty: 无数据
term.status.partial: 不完整
term.status.denied: 被拒绝
term.status.error: 出错
term.status.absent: 未接入
term.category.infrastructure: 基础设施
term.category.network: 网络
term.category.middleware: 中间件
term.category.application: 应用
term.category.configuration: 配置
term.category.third_party: 第三方
term.aspect.latency: 延迟
term.aspect.errors: 错误
term.aspect.traffic: 流量
term.aspect.cpu: CPU
term.aspect.memory: 内存
term.aspect.disk: 磁盘
term.aspect.network: 网络
term.aspect.io: 磁盘与网络吞吐
term.aspect.pool: 连接池
term.aspect.queue: 队列
term.aspect.logs: 日志
term.aspect.own_time: 自身耗时
term.aspect.call_delay: 调用延迟
term.aspect.flow: 请求路径
term.aspect.workload: 工作负载
term.aspect.up: 存活状态
term.aspect.counters: 状态计数器
term.kind.latency_up: 延迟升高
term.kind.errors_up: 错误增多
term.kind.traffic_up: 流量上升
term.kind.traffic_down: 流量下降
term.kind.alert_firing: 告警触发
term.kind.metric_shift: 指标变化
term.kind.broad_shift: 大量指标同时变化
term.kind.cpu_saturation: CPU 饱和
term.kind.memory_saturation: 内存饱和
term.kind.memory_growth: 内存持续增长
term.kind.disk_saturation: 磁盘饱和
term.kind.network_errors: 网络错误
term.kind.pool_exhaustion: 连接池耗尽
term.kind.queue_lag: 队列积压
term.kind.usage_up: 用量上升
term.kind.restarts: 重启
term.kind.instance_down: 实例宕机
term.kind.error_logs: 错误日志
term.kind.log_new: 新出现的日志
term.kind.log_surge: 日志激增
term.kind.log_gone: 日志消失
term.kind.error_origin: 错误源头
term.kind.own_time_up: 自身耗时增加
term.kind.call_delay: 调用途中耗时
term.kind.dependency_slow: 依赖变慢
term.kind.dependency_errors: 依赖报错
term.kind.serial_calls: 单请求调用次数增多
term.kind.flow_change: 请求路径改变
term.kind.object_fault: Kubernetes 故障
term.kind.fault: 故障
term.kind.caller_fault: 调用方被拒绝
term.kind.restart: 重启
term.kind.reload: 重新加载
term.kind.schema: 表结构变更
term.kind.deploy: 发布
term.kind.config: 配置变更
term.kind.flag: 开关变更
term.kind.scale: 扩缩容
term.kind.infrastructure: 基础设施变更
term.kind.other: 变更
report.report: Rootcall 诊断报告
report.simulated: 模拟故障
report.simulated_note: 数据为模拟生成，并非来自真实系统。
report.confidence: 置信度
report.question: 问题
report.clarification: 请确认
report.window: 时间范围
report.cause: 根因
report.category: 类别
report.place: 位置
report.owner: 负责人
report.onset: 开始时间
report.duration: 持续时间
report.ongoing: '{length}，到时间范围结束时仍未恢复'
report.ended: '{length}，于 {time} 恢复'
report.affected: 影响范围
report.impact: 影响
report.chain: 因果链
report.changes: 相关变更
report.no_changes: 已读取的数据源中未见变更。
report.second_fault: 并发故障
report.unrelated: 其他故障
report.risks: 风险
report.blind_spots: 盲区
report.no_blind_spots: 无。
report.not_set_up: 未接入：{sources}
report.next_steps: 处置建议
report.runbook: 运维手册
report.hints: 相似的历史故障（不作为证据）
report.hints_short: 历史故障
report.notes: 备注
report.trends: 趋势
report.baseline: 基线
report.graph: 服务依赖
report.graph_note: 箭头由调用方指向被调方。共 {total} 个服务，图中显示 {shown} 个，以及与可疑对象相关的调用。
report.suspect: 可疑对象
report.timeline: 时间线
report.window_start: 时间范围开始
report.window_end: 时间范围结束
report.recovered: 恢复正常
report.samples: 日志样本
report.hypotheses: 假设
report.score: 得分
report.for: 支持证据
report.against: 反对证据
report.nothing: 未发现。
report.reasoning: 判断依据
report.would_settle: 如何确认
report.checked: 已检查且正常
report.checked_count: '{count} 个对象'
report.evidence: 证据
report.evidence_note: 每条论断都已由代码与其引用的证据核对。离线复核：
report.missing: 该证据缺失。
report.query: 查询
report.open: 在数据源中打开
report.fix: 修复
report.traces: 链路
report.raw: 工具返回的原始内容
report.redacted: 已脱敏 {count} 处
report.by_model: 由模型撰写
report.steps: 排查过程
report.tool: 工具
report.why: 目的
report.result: 结果
report.more: 另有 {count} 项
report.cut: 用 --out FOLDER 保存完整报告
report.usage: 调用工具 {calls} 次，用时 {seconds} 秒
report.no_model: 未使用模型
report.versions: Rootcall {rootcall}，规则 {rules}，策略 {policy}
report.zone: 时区：{zone}
report.range: '{start} 至 {end}'
report.close: 关闭
report.since: 开始于
report.harmed: 受影响
report.to_do: 处置
report.claimed: 结论值
report.lines: 部分日志
report.waterfall: 其中一个请求，耗时 {length}
report.more_spans: 另有 {count} 个 span
report.extent: 曲线最高 {high}，结束时为 {last}。
report.measured.scan_metrics: '{now} 是该指标自异常开始以来的典型值，并非峰值。'
report.measured.scan_logs: '{now} 由异常开始以来的日志统计得出。'
report.measured.scan_traces: '{now} 由异常开始以来有链路的请求统计得出。'
report.differ: 指标、日志和链路各自只覆盖一部分请求，同一比率在三者之间可能略有出入。
report.inferred: 虚线：未观察到调用，由影响范围推断
report.harm_path: 影响路径
term.source.scan_metrics: 指标
term.source.scan_logs: 日志
term.source.scan_traces: 链路
report.colon: ：
report.comma: 、
report.days: '{count} 天'
report.hours: '{count} 小时'
report.minutes: '{count} 分'
report.seconds: '{count} 秒'

# Findings of the metrics server
finding.or: ' 或 '
metrics.all: '{what}。'
metrics.some: '{what}，{total} 个实例中有 {count} 个如此。'
metrics.rose: '{name}: {noun}由 {baseline} 升至 {now}'
metrics.fell: '{name}: {noun}由 {baseline} 降至 {now}'
metrics.grew: '{name}: {noun}由 {baseline} 持续增长至 {now}'
metrics.is: '{name}: {noun}为 {now}'
metrics.restarted: '{name} 重启了 {count} 次'
metrics.calls: 对外调用的{noun}
metrics.calls_to: 调用 {peer} 的{noun}
metrics.note.chronic: ，时间窗口之前即是如此
metrics.note.daily: ，往日同一时段也是如此
metrics.note.earlier_days: （与往日同一时段相比）
metrics.note.idle: ，而其 CPU 用量仅为上限的 {use:.0%}
metrics.note.memory: ，同时内存被占满
metrics.note.cpu: ，发生在 CPU 不足之后
metrics.signal.latency: 延迟
metrics.signal.error_ratio: 请求失败率
metrics.signal.error_rate: 错误数
metrics.signal.traffic: 流量
metrics.signal.cpu_ratio: CPU 用量占上限的比例
metrics.signal.cpu_ratio.machine: CPU 使用率
metrics.signal.cpu_throttling: CPU 节流比例
metrics.signal.cpu_usage: CPU 用量
metrics.signal.memory_ratio: 内存用量占上限的比例
metrics.signal.memory_ratio.machine: 内存使用率
metrics.signal.memory_usage: 内存用量
metrics.signal.disk_ratio: 磁盘使用率
metrics.signal.network_usage: 网络流量
metrics.signal.disk_io: 磁盘吞吐量
metrics.signal.network_errors: 丢包或重传数
metrics.signal.pool_ratio: 连接池使用率
metrics.signal.pool_waiting: 连接池等待数
metrics.signal.pool_timeouts: 连接池超时数
metrics.signal.queue_depth: 积压量
metrics.signal.queue_age: 队列延迟
metrics.signal.dead_letters: 死信数
metrics.fired: '{name}: 告警 {alerts} 曾经触发。'
metrics.firing: '{name}: 告警 {alerts} 正在触发。'
metrics.standing: 时间窗口之前也是如此。
metrics.unwatched: '{name}: 其 exporter 已宕机，因此它处于无监控状态。'
metrics.silent: '{name}: 其所有指标都已中断，而其他服务的指标仍在上报。'
metrics.broad_shift: '{name}: {total} 项指标中有 {count} 项同时变化。'
metrics.went: '{lead} 由 {baseline} 变为 {now}；其次是 {rest}。'

# Findings of the logs server. {first}, {second} and {third} are log statements
logs.about: '约 '
logs.logged: 日志 "{first}" 出现 {count} 次。
logs.logged.new: 日志 "{first}" 出现 {count} 次，此前 {earlier} 内从未出现。
logs.logged.surge: 日志 "{first}" 出现 {count} 次，是平时频率的 {ratio:.0f} 倍。
logs.logged.as_before: 日志 "{first}" 出现 {count} 次，与之前相当。
logs.gone: 日志 "{first}" 不再出现，此前每秒 {rate:.2g} 次。
logs.started: 启动了 {count} 次，每次都记录 "{first}"。
logs.cannot_start: 启动失败 {count} 次，日志为 "{first}"。
logs.stopped: 记录 "{first}" 之后没有再启动。
logs.in_calls: '{sentence}，发生在调用 {callee} 时。'
logs.follows: 在同一批请求中，{name} 先出现了变化。
logs.answered.rose: '{now.total} 个请求中有 {now.hits} 个返回 {statuses}，其他时段 {usual.total} 个中有 {usual.hits} 个。'
logs.answered.as_before: '{now.total} 个请求中有 {now.hits} 个返回 {statuses}，与之前相当。'
logs.answered.uncompared: '{now.total} 个请求中有 {now.hits} 个返回 {statuses}，没有可供对比的数据。'
logs.slow: '{now.total} 个请求中有 {now.hits} 个耗时约 {slow:.0f} ms，平时为 {usual:.0f} ms。'
logs.flow.counts: '{now.total} 个请求中有 {now.hits} 个如此，其他时段 {usual.total} 个中有 {usual.hits} 个'
logs.flow.error: 请求在 "{first}" 之后走入另一分支，并记录 "{second}"：{counts}。
logs.flow.branch: 请求在 "{first}" 之后走入另一分支，"{third}" 取代了 "{second}"：{counts}。
logs.flow.skip: 请求在 "{first}" 之后跳过了 "{second}"：{counts}。
logs.flow.stop: 请求在 "{first}" 之后中止，没有走到 "{second}"：{counts}。
logs.flow.unreached: 请求在 "{first}" 之后不再到达 {callee}（"{second}"）：{counts}。
logs.flow.missing: '{caller} 照常经过 "{first}"，但 "{second}" 没有出现：{counts}。'

# Findings of the traces server
traces.status: （HTTP {status}）
traces.calls_failed: '{name} 调用 {peer}（{place}）失败{status}'
traces.began: 失败始于 {name} 的 {place}{status}
traces.errors: '{what}：{now.total} 个请求中有 {now.hits} 个如此，其他时段 {usual.total} 个中有 {usual.hits} 个。'
traces.errors.new: '{what}：至少 {count} 个请求如此，之前未曾发现。'
traces.errors.uncompared: '{what}：至少 {count} 个请求如此，没有更早的请求可供对比。'
traces.failed: '{name} 处理 {operation} 失败：{now.total} 个请求中有 {now.hits} 个如此，其他时段 {usual.total} 个中有 {usual.hits} 个。'
traces.slow: '{what} {slow}，平时为 {usual}；{now.total} 个请求中有 {now.hits} 个如此。'
traces.latency_up: '{name} 处理 {operation} 耗时'
traces.own_time_up: '{name} 在 {operation} 中的自身耗时为'
traces.call_delay: '{name} 调用 {peer} 的途中耗时'
traces.dependency_slow: '{name} 等待 {peer}（{operation}）耗时'
traces.mostly: '{operation}（主要在 {span}）'
traces.serial_calls: '{name} 每处理一次 {operation} 要调用 {peer} {many:.0f} 次，平时为 {usual:.0f} 次；每次耗时 {now}（之前 {before}），共 {total}。'
traces.hub.even: '{name} 的 {measured} 条已测调用关系中有 {delayed} 条存在途中耗时，每次调用通常 {lost}，且分布均匀，像是网络路径慢。'
traces.hub.uneven: '{name} 的 {measured} 条已测调用关系中有 {delayed} 条存在途中耗时，每次调用通常 {lost}，且分布不均，像是排队、CPU 配额或丢包。'
traces.flow: '{name} 的 {now.total} 个 {operation} 请求中有 {now.hits} 个{what}，其他时段 {usual.total} 个中有 {usual.hits} 个。'
traces.flow.new: 多出新步骤 {step}
traces.flow.skip: 跳过了 {step}
traces.flow.skip_and_end: 跳过了 {step} 并止于 {last}
traces.flow.call: 对 {callee} 的调用（{step}）
traces.doubt.departs_first: '{sentence}；这些请求最先在 {name} 偏离。'
traces.doubt.untraced: '{sentence}；该 span 可能是一次未被追踪的调用。'
traces.doubt.waits: '{sentence}；它调用 {name} 的途中耗时与此相当。'
traces.doubt.slow_caller: '{sentence}；调用方自身也很慢。'
traces.doubt.no_client_spans: '{sentence}；缺少客户端 span，无法区分网络耗时与调用方自身耗时。'
traces.request.failed: 该请求最先在 {name} 失败，{place}{status}。
traces.request.calling: 当时正在调用 {peer}（{span}）
traces.request.at: 位置是 {span}
traces.request.spent: 该请求共耗时 {whole}，其中 {part} {place}。
traces.request.own_time_up: 用于 {name} 自身的代码
traces.request.call_delay: 耗在 {name} 与 {peer} 之间的途中
traces.request.dependency_slow: 用于 {name} 等待 {peer}
traces.request.serial_calls: 用于 {name} 对 {peer} 的 {count} 次调用

# Releases and risks
step.compare: "对比新旧实例。"
step.forecast: "查看哪些资源接近上限。"
release.against_old: "{name}：新实例的{noun}为 {now}，同一时间旧实例为 {baseline}。"
release.against_before: "{name}：发布后{noun}从 {baseline} 变为 {now}。"
release.refused: "以 4xx 拒绝的请求占比"
release.cpu: "每个请求的 CPU 时间"
release.calls: "每个请求对 {peer} 的调用次数"
release.any_calls: "每个请求的对外调用次数（{name}）"
release.climbing: "（仍在上涨的）{noun}"
release.subject: "新实例的 {metric}"
risk.full_in: "照此速度，将在 {length} 后达到上限。"
release.question: "{name} 的这次发布是否造成了损害？"
release.failed: "{name} 的这次发布造成了损害。"
release.failed_version: "{name} 的 {version} 版本发布造成了损害。"
release.pass.old_instances: "在 {requests} 个请求中，新实例不比同时运行的旧实例差。"
release.pass.before: "它处理了 {requests} 个请求，没有由它引起的损害。"
release.excused: "另有一个与它无关的故障：{finding}"
release.doubt: "以下情况随它开始，无法确定是否由它引起：{finding}"
release.inherited: "它没有带来新的损害，但上一次发布的损害仍在持续：{finding}"
release.crashing: 它开始反复重启，且没有显示版本。如果它刚发布过，请指定该服务来判定。
release.too_few: "未见损害，但它只成功处理了 {requests} 个请求，还需要 {needed} 个。"
release.at_this_rate: "照此速度还需 {length}。"
release.too_soon: "它刚刚启动，请在 {length} 后再看。"
release.uncounted: "未见损害，但没有指标、访问日志或链路显示它在处理请求。"
release.blind: "未能完整读取 {source}：{reason}"
release.no_release: "没有找到它的发布或重启。请记入 CMDB、提交给 host，或给它的指标加上版本标签。"
release.too_many: "发布太多，无法一次判定。请指定该服务。"
release.counts: "发布：{fail} 个失败，{unknown} 个未知，{pass} 个通过。风险：{risks} 个。"
release.none: "时间窗口内没有发现发布。风险：{risks} 个。"

# Changes that the servers notice
change.logged: '{name} 记录了 "{text}"。'
change.restarted: '{name} 发生了重启{where}。'
change.version_label: '{name}: 版本标签由 {before} 变为 {after}。'
change.line_version: "{name} 的日志开始带有版本 {after}，此前为 {before}。"
change.span_version: '{name} 的 span 所带版本由 {before} 变为 {after}。'
change.rollout: '{workload} 发布了修订版本 {revision}，变更了 {fields}。'
change.rollout.template: 其模板
change.scaled_to_zero: '{workload} 被缩容到 0 个副本。'
change.config_edited: '{workload} 读取的 {config} 被修改过。'

# Findings of the Kubernetes server, by cause. Those that a message's wording establishes are in packs/kubernetes
kubernetes.signature: '{workload} {says}。'
kubernetes.in_common: '{count} 个工作负载出现相同故障，共同点是 {name}。'
kubernetes.follows: 这是由 {name} 的故障引起的。
kubernetes.workload_unhealthy: '{workload} 的 {workload.desired} 个 Pod 中有 {ready} 个就绪。'
kubernetes.workload_unhealthy.pod: '{workload} 的 {workload.desired} 个 Pod 中有 {workload.ready} 个就绪；Pod/{pod.name} 处于 {pod.state} 状态。'
kubernetes.workload_unhealthy.crash: '{workload} 的 {workload.desired} 个 Pod 中有 {workload.ready} 个就绪；容器 {container.name} 以退出码 {code} 退出，已重启 {container.restarts} 次。'
kubernetes.past_warnings: '{workload} 正在运行，{of} 收到 {event.count} 次 {event.reason} 警告。'
kubernetes.no_ready_pod: '{workload} 没有就绪的 Pod。'
kubernetes.quota_exceeded: ResourceQuota {quota} 剩余的 {resource} 不足，{workload} 因此无法创建 Pod。
kubernetes.quota_exceeded.fix: 提高 ResourceQuota {quota} 中的 {resource}，或减少该命名空间的用量。
kubernetes.quota_exceeded.absent: '{absent} 不存在，且 {quota} 已没有余量来创建它：{resource} 上限 {hard}，已用 {used}。'
kubernetes.quota_exceeded.absent.fix: 提高 ResourceQuota {quota.name} 中的 {resource}，然后创建 {absent}。
kubernetes.a_service: '{workload} 的 Service'
kubernetes.pod_stuck_terminating: Pod/{pod} 一直无法完成终止。
kubernetes.pod_stuck_terminating.fix: 检查其 finalizer 对应的控制器，以及所在节点的 kubelet。
kubernetes.pod_stuck_terminating.finalizers: Pod/{pod} 一直无法完成终止，它在等待 {finalizers}。
kubernetes.out_of_memory: '{workload} 因内存不足被终止：容器 {container.name} 的内存上限为 {limit}，已重启 {container.restarts} 次。'
kubernetes.out_of_memory.fix: 提高内存上限，或查明进程内存增长的原因。
kubernetes.out_of_memory.unlimited: '{workload} 因内存不足被终止：容器 {container.name} 没有内存上限，已重启 {container.restarts} 次。'
kubernetes.port_in_use: '{workload} 崩溃：其容器 {names[0]} 和 {names[1]} 都使用端口 {port}。'
kubernetes.port_in_use.fix: 为每个容器分配各自的端口。
kubernetes.container_exits_early: '{workload} 反复重启，因为容器 {container.name} 以退出码 0 结束。'
kubernetes.container_exits_early.fix: 让服务在前台运行；会结束的任务请改用 Job。
kubernetes.command_invalid: '{workload} 以退出码 {code} 退出：其命令无法执行。'
kubernetes.command_invalid.fix: 更正 command 或 args。
kubernetes.scaled_to_zero: '{workload} 被缩容到 0 个副本，{service} 因此没有端点。'
kubernetes.scaled_to_zero.fix: 重新扩容，并查明是谁缩的容。
kubernetes.cluster_dns: 集群 DNS
kubernetes.dns_down: 集群 DNS 已宕机。
kubernetes.rollout_paused: '{workload} 的 {workload.desired} 个 Pod 中有 {ready} 个就绪，且其发布已暂停。'
kubernetes.rollout_paused.fix: 恢复发布。
kubernetes.autoscaler_at_maximum: '{workload} 无法扩容：{scaler} 需要的副本数超过了上限 {most}。'
kubernetes.autoscaler_at_maximum.fix: 提高 maxReplicas。
kubernetes.autoscaler_without_metrics: '{workload} 无法扩容：{scaler} 获取不到指标。'
kubernetes.autoscaler_without_metrics.fix: 为每个容器设置资源请求，并检查 metrics server。
kubernetes.service_missing: '{workload} 没有 Service，{caller} 因此无法通过 {address} 访问它。'
kubernetes.service_missing.fix: 创建名为 {workload.name} 的 Service，并选中它的 Pod。
kubernetes.dependency_address_wrong: '{workload} 按 {address.variable} 的配置调用 {address}，但没有这个名字的 Service。'
kubernetes.dependency_address_wrong.fix: 将 {address.variable} 指向 {meant}。
kubernetes.any_service: 实际存在的 Service
kubernetes.dependency_address_wrong.mixed_up: '{workload} 按 {address.variable} 的配置调用 {address}，而 Service/{meant} 是存在的。'
kubernetes.dependency_address_wrong.localhost: '{workload} 调用 localhost（即它自己的 Pod）的端口 {port}，而提供该端口的是 {service}。'
kubernetes.dependency_address_wrong.localhost.fix: 将地址改为 {service.name}:{port}。
kubernetes.service_port_mismatch: '{address.service} 提供的端口是 {ports}，而 {workload} 等调用方使用的是 {address.port}。'
kubernetes.service_port_mismatch.fix: 将该 Service 的端口改为 {address.port}。
kubernetes.dependency_port_wrong: '{workload} 按 {address.variable} 的配置调用 {address}，而 {address.service} 提供的端口是 {ports}。'
kubernetes.dependency_port_wrong.fix: 将 {address.variable} 中的端口改为 {ports}。
kubernetes.pod_dns_misconfigured: '{workload} 无法解析 Service 名称，因为它使用了 {setting}，而不是集群 DNS。'
kubernetes.pod_dns_misconfigured.fix: 将 dnsPolicy 设为 ClusterFirst；使用 hostNetwork 时设为 ClusterFirstWithHostNet。
kubernetes.own_name_servers: dnsPolicy None 和域名服务器 {servers}
kubernetes.host_network: hostNetwork 且未设置 ClusterFirstWithHostNet
kubernetes.ingress_class_missing: 没有控制器处理 {ingress}，因为 IngressClass {wanted} 不存在。
kubernetes.ingress_class_missing.fix: 请使用其中之一：{known}。
kubernetes.ingress_backend_missing: '{route.table} 将 {route.label}{route.path} 转发到不存在的 Service/{route.host}。'
kubernetes.ingress_backend_missing.fix: 创建该 Service，或更正名称。
kubernetes.ingress_backend_missing.misspelt: '{route.table} 将 {route.label}{route.path} 转发到不存在的 Service/{route.host}。'
kubernetes.ingress_backend_missing.misspelt.fix: 将后端改为 {meant.name}。
kubernetes.ingress_port_mismatch: '{route.table} 将 {route.label}{route.path} 转发到 Service/{route.host} 的端口 {route.port}，而它提供的是 {offered}。'
kubernetes.ingress_port_mismatch.fix: 将后端端口改为 {offered}。
kubernetes.gateway_misroute: '{route.table} 将 {route.path} 转发到 {route.host}，而与该路由同名的 {meant} 没有任何路由指向。'
kubernetes.gateway_misroute.fix: 将该路由指向 {meant.name}，并重新加载网关。
kubernetes.connections_exhausted: '{workload} 的连接数已用尽，另有 {count} 个工作负载报告被拒绝。'
kubernetes.connections_exhausted.fix: 提高服务端的连接数上限，或找出占用连接过多的客户端。
kubernetes.network_policy_blocks: '{policy} 拦截了{what}。'
kubernetes.network_policy_blocks.fix: 添加规则放行{what}，或收窄该策略的 podSelector。
kubernetes.traffic: 从 {caller} 到 {callee} 的流量
kubernetes.traffic.all: 发往 {callee} 的所有流量
kubernetes.traffic.dns: 来自 {caller} 的 DNS 查询
kubernetes.service_proxy_down: '{names} 仍在运行，只有 {node} 上的 Pod 访问不到其集群 IP。'
kubernetes.service_proxy_down.fix: 检查 kube-proxy 或替代它的插件是否在 {node} 上运行。
kubernetes.kubelet_down: '{node} 已停止上报：其 kubelet 或机器已宕机。'
kubernetes.kubelet_down.fix: 先确认机器是否在线，再检查 kubelet 服务及其日志。
kubernetes.node_network_not_ready: '{node} 未就绪，因为其网络插件未就绪。'
kubernetes.node_network_not_ready.fix: 检查 CNI 插件的 Pod 和配置。
kubernetes.node_network_not_ready.routes: '{node} 报告 NetworkUnavailable。'
kubernetes.node_network_not_ready.routes.fix: 检查 CNI 插件的 Pod 和节点的路由。
kubernetes.container_runtime_down: '{node} 未就绪，因为其容器运行时没有响应。'
kubernetes.container_runtime_down.fix: 重启容器运行时，并查看其日志。
kubernetes.node_memory_pressure: '{node} 报告 MemoryPressure。'
kubernetes.node_memory_pressure.fix: 找出内存增长的来源，并让内存请求接近实际用量。
kubernetes.node_disk_pressure: '{node} 报告 DiskPressure。'
kubernetes.node_disk_pressure.fix: 释放磁盘空间：无用的镜像、日志和 emptyDir 卷。
kubernetes.node_pid_pressure: '{node} 报告 PIDPressure。'
kubernetes.node_pid_pressure.fix: 找出泄漏进程的 Pod，并设置 podPidsLimit。
kubernetes.node_kernel_deadlock: '{node} 报告 KernelDeadlock。'
kubernetes.node_kernel_deadlock.fix: 排空并重启该节点。
kubernetes.node_filesystem_read_only: '{node} 报告 ReadonlyFilesystem。'
kubernetes.node_filesystem_read_only.fix: 排空该节点并检查其磁盘。
kubernetes.node_not_ready: '{node} 未就绪。'
kubernetes.node_not_ready.fix: 查看 kubelet 的日志。
kubernetes.control_plane: '{component} 没有在工作：{evidence}。'
kubernetes.control_plane.fix: 检查 {component} 的静态 Pod 或服务，并查看其日志。
kubernetes.control_plane.node: '{node} 上的 {component} 没有在工作：{evidence}。'
kubernetes.unreconciled: '{workload} 的 generation 已是 {wanted}，而其控制器只观察到 {seen}'
kubernetes.stale_lease: 其主节点租约最后一次续期是在 {renewed}
kubernetes.never_considered: Pod/{pod} 在 {seconds} 秒内从未被尝试调度
kubernetes.never_ready: 始终无法就绪
kubernetes.restarting: 被反复重启
kubernetes.probe_wrong_port: '{workload} {effect}，因为其 {kind} 探针检查端口 {port}，而容器监听的是 {ports}。'
kubernetes.probe_wrong_port.fix: 将探针的端口改为 {first}。
kubernetes.probe_wrong_protocol: '{workload} {effect}，因为其 {kind} 探针对端口 {port} 使用 {protocol}，而容器使用的是另一种协议。'
kubernetes.probe_wrong_protocol.fix: 改用与该端口协议一致的方式：grpc、tcpSocket，或 scheme 正确的 httpGet。
kubernetes.probe_wrong_path: '{workload} {effect}，因为其 {kind} 探针请求的 {path} 返回 {status}。'
kubernetes.probe_wrong_path.fix: 将探针指向实际存在且无需登录的健康检查路径。
kubernetes.probe_command_invalid: '{workload} {effect}，因为其 {kind} 探针执行的命令或读取的文件不存在。'
kubernetes.probe_command_invalid.fix: 更正探针的命令。
kubernetes.probe_too_early: '{workload} {effect}，因为其 {kind} 探针只留出 {seconds} 秒启动时间，而它需要更久。'
kubernetes.probe_too_early.fix: 添加 startupProbe，或提高 initialDelaySeconds、timeoutSeconds 或 failureThreshold。
kubernetes.scheduling_gated: '{workload} 被调度门控 {gates} 阻挡。'
kubernetes.scheduling_gated.fix: 检查本应移除它们的控制器。
kubernetes.scheduler_name_unknown: '{workload} 在等待名为 {scheduler} 的调度器，而它从未处理过该 Pod。'
kubernetes.scheduler_name_unknown.fix: 更正或删除 schedulerName，或启动该调度器。
kubernetes.node_selector_mismatch: '{workload} 无法调度：其 nodeSelector 要求 {wanted}，但没有节点带有该标签。'
kubernetes.node_selector_mismatch.fix: 更正 nodeSelector，或给某个节点打上标签 {wanted}。
kubernetes.node_selector_mismatch.unseen: '{workload} 无法调度：没有可用节点满足其 nodeSelector。'
kubernetes.node_selector_mismatch.unseen.fix: 将 nodeSelector 与各节点的标签对比。
kubernetes.node_affinity_mismatch: '{workload} 无法调度：没有工作节点满足其强制节点亲和性（{wanted}）。'
kubernetes.node_affinity_mismatch.fix: 更正强制节点亲和性，或节点的标签。
kubernetes.node_affinity_mismatch.unseen: '{workload} 无法调度：没有可用节点满足其 affinity.nodeAffinity。'
kubernetes.node_affinity_mismatch.unseen.fix: 将 affinity.nodeAffinity 与各节点的标签对比。
kubernetes.node_cordoned: '{workload} 无法调度：它可用的节点都已被封锁（{names}）。'
kubernetes.node_cordoned.fix: 解除 {names} 的封锁，或允许该工作负载在其他节点上运行。
kubernetes.taint_not_tolerated: '{workload} 无法调度：它不容忍 {node} 上的污点 {taint}。'
kubernetes.taint_not_tolerated.fix: 添加对 {taint} 的容忍，或移除该污点。
kubernetes.taint_not_tolerated.unseen: '{workload} 无法调度：它不容忍节点上的污点。'
kubernetes.taint_not_tolerated.unseen.fix: 添加容忍，或移除污点。
kubernetes.requests.taken: 它请求 {requests}：每个节点都已被其他 Pod 占用过多。
kubernetes.requests.too_large: 它请求 {requests}：超过了任何一个节点的总量。
kubernetes.service_selector_mismatch: '{service} 的选择器 {selector} 匹配不到任何 Pod；{workload} 的 Pod 标签是 {labels}。'
kubernetes.service_selector_mismatch.fix: 将该 Service 的选择器改为 {labels}。
kubernetes.service_selector_mismatch.other: '{service} 的选择器 {selector} 匹配到的是 {other} 的 Pod；{workload} 的 Pod 标签是 {labels}。'
kubernetes.service_selector_mismatch.wide: '{service} 的选择器 {selector} 还匹配到了 {other}，而它并不提供端口 {port}。'
kubernetes.service_selector_mismatch.wide.fix: 将该 Service 的选择器收窄为 {labels}。
kubernetes.service_without_pods: '{service} 的选择器是 {selector}，但没有工作负载拥有这样的 Pod。'
kubernetes.service_without_pods.fix: 部署其后端的工作负载，或更正选择器。
kubernetes.listens_on_loopback: '{workload} 只监听 127.0.0.1，Pod 之外因此无法连接。'
kubernetes.listens_on_loopback.fix: 让它监听 0.0.0.0。
kubernetes.service_protocol_mismatch: '{service} 以 {protocol} 转发端口 {port}，而 {workload} 在 {target} 上不提供该协议。'
kubernetes.service_protocol_mismatch.fix: 将 Service 端口的协议改为与容器端口一致。
kubernetes.service_target_port_mismatch: '{service} 将端口 {port} 转发到 targetPort {target}，而 {workload} 监听的是 {offered}。'
kubernetes.service_target_port_mismatch.fix: 将 targetPort 改为容器的端口（{offered}）。
kubernetes.no_named_port: 未命名的端口
kubernetes.load_balancer_not_provisioned: '{service} 没有外部地址，因为其负载均衡器无法创建。'
kubernetes.load_balancer_not_provisioned.fix: 更正事件中指出的问题：注解、子网、配额或地址池。
kubernetes.claim_missing: '{workload} 无法调度：PersistentVolumeClaim/{name} 不存在或正在删除。'
kubernetes.claim_missing.fix: 创建存储卷声明 {name}，或更正 claimName。
kubernetes.claim_missing.misspelt: '{workload} 无法调度：PersistentVolumeClaim/{name} 不存在或正在删除。'
kubernetes.claim_missing.misspelt.fix: 将 claimName 改为 {meant}。
kubernetes.unbound: '{workload} 无法启动，因为 {claim} 无法绑定：{why}。'
kubernetes.volume_missing: 其存储卷 {volume} 不存在
kubernetes.volume_missing.fix: 恢复该存储卷，或重新创建声明。
kubernetes.storage_class_missing: StorageClass {wanted} 不存在
kubernetes.storage_class_missing.fix: 用已有的存储类（{known}）重新创建声明，或创建该存储类。
kubernetes.volume_provisioning_failed: '{provisioner} 没有制备存储卷'
kubernetes.volume_provisioning_failed.fix: 检查 {provisioner} 是否在运行，并查看其日志。
kubernetes.volume_node_affinity_conflict: 存储卷 {volume} 符合要求，但被限定在该 Pod 不能运行的节点上
kubernetes.volume_node_affinity_conflict.fix: 更正 {volume} 的 nodeAffinity，或允许该 Pod 在那些节点上运行。
kubernetes.no_volume_available: 没有可供它使用的存储卷
kubernetes.no_volume_available.fix: 创建匹配的 PersistentVolume，或指定能制备存储卷的 StorageClass。
kubernetes.volume_already_bound: 存储卷 {volume} 已被声明 {holder} 占用
kubernetes.volume_already_bound.fix: 另建一个存储卷，或删除那个声明并清除 claimRef 以释放 {volume}。
kubernetes.claim_mismatch: 它要求 {asked}，而最接近的存储卷 {volume} 是 {offered}
kubernetes.claim_mismatch.fix: 让声明的 {path} 与存储卷 {volume} 一致。

# Error codes
triage.step.context: 查询服务的负责人、代码仓库和上下游。
triage.step.repository: 确定服务的代码仓库。
triage.step.meaning: 在文档中查询错误码。
triage.step.locate: 定位错误码的定义和抛出位置。
triage.step.read: 阅读源码及其调用方。
triage.step.caller: 查看调用方如何处理该错误码。
triage.step.runtime: 查询告警当天的错误码记录。
triage.step.request: 跟踪一个返回该错误码的请求。
triage.step.resource: 查看同一时间云资源的告警日志。
triage.step.change: 查询最近的变更。
triage.gap.repository_unknown: CMDB 和文档都没有写明 {service} 的代码仓库，因此未读取源码。
triage.gap.repository_missing: '{service} 的代码仓库 {repository} 不在 code.sources 中，因此未读取源码。'
triage.note.outdated: 《{title}》对该错误码的解释与源码不符，未予采信。
triage.note.not_seen: 当天的日志和链路中没有该错误码。
triage.note.capped_blind: 有数据源查询失败，其中可能存在不能加白的原因，因此置信度最高为中。
triage.note.thin: 业务规则的证据不足，因此置信度最高为中。加白前请核对触发条件。
triage.note.model_failed: 模型调用失败，沿用规则的结论。{problem}
triage.note.model_refused: 模型建议 {action}，但证据不支持。
triage.note.model_changed: 规则原本选择 {action}。
triage.model.whitelist: 将该错误码加入告警白名单。
triage.model.whitelist_and_refine: 先加白，再改进错误码的上报方式。
triage.model.rate_limit_internal: 复核限流阈值和超限的流量。
triage.model.rate_limit_external: 对第三方调用降速，或申请提高配额。
triage.model.fix_code: 修复证据指向的代码。
triage.model.fix_config: 修正证据指向的配置。
triage.model.handle_cloud_resource: 在云控制台检查该资源。
triage.language: Chinese
triage.claim.logs: 日志：“{quote}”
triage.claim.traces: 链路：“{quote}”
triage.claim.code: 源码 {path}：“{quote}”
triage.claim.runbooks: 文档：“{quote}”
triage.claim.cmdb: 变更：“{quote}”
triage.change.commit: '{commit}，{author} 于 {day} 提交：{subject}'
triage.change.event: '{name} 于 {at} 的变更（{kind}）：{summary}'
triage.someone.their_limit: 第三方
triage.someone.resource: 云资源
triage.at: （{place}）
triage.changed.why: 错误在 {who} 的变更之后出现：{change}。
triage.changed.do: 回滚或修正 {who} 的这次变更。
triage.our_limit.why: '{who} 的限流拒绝了请求。'
triage.our_limit.do: 查明是谁触发了 {who} 的限流{at}；流量合理则调高阈值。
triage.their_limit.why: '{who} 因限流或配额拒绝了调用。'
triage.their_limit.do: 对调用{at}降速或排队，并申请提高配额。
triage.setting.why: 配置项、地址或证书缺失或有误。
triage.setting.do: 修正报错中提到的配置。
triage.credentials.why: 服务自身的凭证或权限被拒绝。
triage.credentials.do: 更新调用{at}所需的凭证或权限。
triage.pool.why: 连接池或线程池已耗尽。
triage.pool.do: 先扩大池容量，再排查长时间占用的原因。
triage.tight_timeout.why: 调用 {who} 的超时时间短于其实际耗时。
triage.tight_timeout.do: 按 {who} 的正常耗时设置超时时间{at}。
triage.resource.why: '{who} 本身故障或容量耗尽。'
triage.resource.do: 在云控制台检查 {who}：扩容、切换或提交工单。
triage.bug.why: 错误码背后是程序缺陷。
triage.bug.do: 按堆栈指向的位置修复缺陷。
triage.regression.why: 错误在 {who} 发布之后出现：{change}。
triage.regression.do: 复核 {who} 的这次改动，非预期则回滚。
triage.serial_calls.why: 对 {who} 的 {count} 次串行调用累计 {ms} ms，单次最长 {longest} ms，问题不在被调方。
triage.serial_calls.do: 将这些调用合并或改为并行{at}。
triage.slow_code.why: 耗时在 {who} 的慢代码或慢查询上。
triage.slow_code.do: 先优化该代码或查询，再考虑调大超时时间。
triage.timeout.why: 请求超时，但没有链路显示耗时位置。
triage.timeout.do: 为处理函数{at}补充链路，先查代码和超时配置，再查资源。
triage.failing_callee.why: 处理函数的下游调用失败（{who}）。
triage.failing_callee.do: 推动被调方修复，并在调用处{at}处理其失败。
triage.failure.why: 该错误码伴随的是故障，而非业务规则拦截。
triage.failure.do: 修复该故障{at}。
triage.catch_all.why: 这是兜底错误码，任何故障都可能隐藏在其后。
triage.catch_all.do: 为其背后的各类故障分配独立错误码{at}。
triage.unaccounted.why: 看似业务拦截，但请求中有业务规则无法解释的迹象。
triage.unaccounted.do: 查明下列证据背后的原因{at}，此前保留告警。
triage.unexplained.why: 没有证据表明该错误码属于预期，也未找到其原因。
triage.unexplained.do: 在抛出处{at}记录原因并补充文档，保留告警。
triage.new.why: 看似业务拦截，但属于新出现：当天 {count} 次，此前多数日子没有。
triage.new.do: 查明是什么开始拦截用户{at}，此前保留告警。
triage.jumped.why: 看似业务拦截，但出现突增：{measure}为 {now}，此前为 {before}；占该服务记录的 {share}，此前为 {usual_share}。
triage.jumped.do: 查明该规则{at}为何拦截量大增，此前保留告警。
triage.no_history.why: 没有可对比的历史数据，无法排除其背后是故障。
triage.no_history.do: 保留告警，待日志中积累数天该错误码的记录后再分析。
triage.measure.count: 次数
triage.measure.users: 用户数
triage.measure.busiest_hour: 最高峰一小时的次数
triage.step.history: 与此前几天对比。
triage.shared_code.why: 均为预期的业务拦截，但 {count} 种不同原因共用一个错误码。
triage.shared_code.do: 为用户需要区分的拦截原因分配独立错误码{at}。
triage.reported_as_failure.why: 属于预期的业务拦截，却被当作系统故障上报。
triage.reported_as_failure.do: 改为业务错误上报{at}，不返回 5xx，也不记错误日志。
triage.mishandled.why: 属于预期的业务拦截，但调用方将其当作故障处理（{who}）。
triage.mishandled.do: 在调用方已有的错误处理中处理该错误码（{who}）。
triage.expected.why: 属于业务规则的预期拦截，未发现限流、兜底、超时或其他故障。
triage.expected.do: 将该错误码加入告警白名单。
triage.push.recommended: 建议采纳：{service} {code}（{date}）{action}
triage.push.needs_confirmation: 参考，需确认：{service} {code}（{date}）{action}
triage.fact.meaning: 含义
triage.fact.why: 原因
triage.fact.where: 位置
triage.fact.changed: 变更
triage.fact.do: 处理
triage.fact.evidence: 证据
triage.fact.unseen: 未能查看
triage.fact.unconfigured: 未配置
triage.fact.note: 备注

# The chat
chat.help: 可以问我故障原因、服务是否正常、Pod、日志、指标（如“各节点的 CPU 和内存”）或操作方法。出报告后可以追问“为什么不是数据库”或“再往前一小时呢”。
chat.thanks: 还有其他问题吗？
chat.declined: 好的，没有发起新的请求；之前的请求在被拒绝前仍然有效。
chat.unclear: 没有理解您的意思。您是想排查故障，还是查服务状态、Pod、日志、指标或运维手册？
chat.not_a_lookup: 这不是快速查询。可以询问服务状态、Pod、日志或指标。
chat.model_failed: 未使用模型：{problem}
chat.handover: 需要人工介入，请转交以下摘要：
chat.ask.service: 请问是哪个服务？
chat.ask.one_service: 一次只能操作一个服务，请问是哪一个？
chat.ask.measure: 要看哪个指标：CPU、内存、磁盘、延迟、错误率还是流量？也可以直接输入 PromQL。
chat.ask.action: 未执行任何操作。我可以申请重启、扩缩容、回滚、静默告警或调用指定的 webhook。请问要对什么做哪一项？
chat.ask.replicas: 调整到几个副本？
chat.ask.alert: 请问是哪个告警或服务？
chat.ask.duration: 静默多长时间？
chat.ask.webhook: 请问是哪个 webhook？
chat.action.approval: 未执行任何操作。“{request}”需要通过 `rootcall host` 审批。
chat.follow.no_report: 目前还没有可供讨论的诊断。可以先问“出了什么问题？”，或说明症状，例如“checkout 为什么慢？”。
chat.follow.nothing: 报告中没有这方面的信息。
chat.follow.confidence: '{summary}置信度：{confidence:.0%}。'
chat.follow.also: '您问到的服务还有以下迹象：'
chat.owner.known: '{name} 由 {owner} 负责。'
chat.owner.unknown: 没有 {name} 的负责人记录。
chat.why.unknown: 证据中没有这一对象，因此不能排除。
chat.why.suspect: '{name} 是第 {rank} 位嫌疑对象：{title}。'
chat.why.signs: '{name} 有以下迹象，但不足以列为嫌疑对象：'
chat.why.normal: '{name} 已检查，结果正常：'
chat.why.unseen: 没有发现指向 {name}，但它未被直接检查，因此不能排除。
chat.step.lookup: 快速查询。
chat.everything: 系统
chat.health.trouble: '{name} 存在异常：'
chat.health.changed: '{name} 未见故障，但活动量有变化：'
chat.health.ended: '{name} 曾有异常，现已结束：'
chat.health.normal: '{name} 已检查的各项均正常：'
chat.health.unseen: 该时间窗口内没有 {name} 的数据，无法判断。名称是否正确？
chat.health.callers: '{name} 自身未见故障，但对它的调用存在异常：'
chat.health.strained: '{name} 未见失败或变慢，但以下情况值得注意：'
chat.alert.count: 指标源在该时间窗口内记录了 {count} 条告警。
chat.alert.header: 告警 对象 状态
chat.alert.firing: 告警中
chat.alert.ended: 已结束
chat.pods.count: 共 {count} 个 Pod，其中 {unhealthy} 个异常。
chat.pods.header: 命名空间 Pod 状态
chat.logs.count: '{start} 至 {end}，符合 {filters} 的日志共 {count} 条。'
chat.logs.none: '{start} 至 {end}，没有符合 {filters} 的日志。'
chat.stranger: 未找到名为 {name} 的服务。名称是否正确？
chat.logs.pod: Pod {pod} 中符合 {filters} 的日志，显示 {shown} 条。未配置日志库，未读取其他 Pod。
chat.logs.redacted: 该内容属于密钥或个人信息，不予搜索。请改用请求号或订单号。
chat.logs.inside: '其中 {start} 之后有 {count} 条。'
chat.logs.by_service: '按服务：{counts}。'
chat.logs.by_instance: '按实例：{counts}。'
chat.logs.by_level: '按级别：{counts}。'
chat.logs.by_status: '按状态码：{counts}。'
chat.logs.edges: '最早在 {first}，最晚在 {last}。'
chat.logs.by_route: '按接口：{counts}。'
chat.logs.by_upstream: '按后端：{counts}。'
chat.metric.latest: 时间窗口结束时的数值，共 {count} 行，显示 {shown} 行。
chat.metric.absent: 未找到按{per}统计的{measure}数据。也可以直接输入 PromQL。
chat.metric.only_mean: '指标中没有分位数，只有平均值。{instead}'
chat.metric.none: 该时间窗口内没有序列匹配此查询。
chat.metric.header: 序列 最新 平均 最大
chat.metric.over: '按时间窗口最后 {reach} 计算。'
chat.metric.at_end: '取时间窗口结束时的数值。'
chat.metric.bucket: '介于 {low} 与 {high} 之间（插值为 {value}）'
chat.mean: 平均
chat.containers: 容器合计
chat.measure.cpu: CPU
chat.measure.memory: 内存
chat.measure.disk: 磁盘
chat.measure.latency: 延迟
chat.measure.errors: 错误率
chat.measure.traffic: 流量
chat.per.node: 节点
chat.per.pod: Pod
chat.per.service: 服务
chat.left_out: '以下回答未考虑{words}，可能不是您要问的：'
chat.at: '{time} 时，{answer}'
chat.future: '该时间还没有数据：数据截至 {time}。'
chat.not_considered: '（以上未考虑{words}。）'

# Questions about a component
figure.future: '{time}，还有 {length}'
figure.past: '{time}，{length}前'
figure.share: "{name} 的占比"
figure.range: 窗口内介于 {low} 与 {high} 之间
figure.stale: '当前未知，{time} 之后没有数据。最后已知：{value}'
figure.increase: '{metric} 在窗口内的增量'
figure.since: 首次出现于 {time}
about.ended: '已于 {time} 结束：'
about.since: '自 {time} 起（持续 {length}）：{claim}'
about.calls_logged: '{name} 的日志中有发往 {names} 的请求。'
about.maybe_deployed: '{name} 重启过，可能发布了新版本。之前的版本未知，其日志为：{line}'
about.none_reported: 报告中没有列出相关的变更。
about.unknown: '没有找到 {name} 的相关数据：可能该时间窗口内没有记录，也可能我没有理解问题。'
about.can_ask: 可以询问它是否正常、调用关系、变更、日志或某项指标{figures}。
about.such_as: ，例如：{figures}
about.logged: '{name} 记录了 {count} 条此类日志，最早在 {first}，最晚在 {last}。{notes}{which}一条：{line}'
about.calls: '{name} 调用 {names}。'
about.calls_none: 已读取的数据中没有 {name} 发出的调用。
about.called: '{name} 被 {names} 调用。'
about.called_none: 已读取的数据中没有对 {name} 的调用。
about.through: 并经由它们依赖 {names}。
about.inferred: 没有链路或 CMDB 时，只能得知代理或错误信息中出现的调用。
about.components: 共 {count} 个组件：{names}。
about.is: '{name} 的类型是 {kind}'
about.at: 地址 {places}
about.on: 运行于 {places}
about.also: '又名 {places}'
about.changes: '变更：{counts}。最近一次在 {time}：'
about.no_changes: '没有找到 {name} 的{kind}记录。'
about.fronts: '{name} 是代理，很可能把请求转给没有其他调用方的 {names}。没有数据源直接显示这一调用。'
figure.estimate: 约 {value}
figure.sum: '{parts} 的合计'
figure.counter: '计数器累计 {value}'
figure.reach: '按 {seconds} 秒计算'
figure.peak: '最高 {value}，出现在 {time}；{end} 时为 {last}'
figure.lowest: '最低 {value}，出现在 {time}；{end} 时为 {last}'
figure.average: '自 {time} 起平均 {value}；{end} 时为 {last}'
figure.trend: '从 {time} 的 {value} 变为 {end} 的 {last}'
figure.rate: '{metric} 的每秒增量'
figure.in_window: '窗口内的{things}'
figure.unknown: '当前未知（{names}）'
figure.state_since: '（自 {time} 起）'
about.owns: '{owner} 负责 {names}。'
about.relied_on: 经由它们，{names} 也依赖它。
about.before: 此前为 {value}
about.other_changes: 其他变更：
about.up: '{name} 正在运行。'
about.down: '{name} 已宕机。'
about.partly_down: '{name} 部分实例已宕机：{instances}。'
about.unreachable: '{name} 没有响应其调用方。'
about.maybe_up: 已读取的数据无法判断 {name} 是否在运行。
about.all_up: '未见任何组件宕机。'
about.highest: '{name}：{figures}。'
about.highest_of: '有该指标的 {count} 个中，最高的是 {name}：{figures}。'
about.lowest_of: '有该指标的 {count} 个中，最低的是 {name}：{figures}。'
about.logged_once: '{name} 在 {last} 记录了：{line}{notes}'
about.never_logged: '{name} 的日志中没有出现{words}。'
about.no_errors: '{start} 至 {end}，{name} 的 {count} 条日志中没有错误。'
about.down_since: '始于 {time}。'
about.looping: '{name} 正在反复重启。'
about.not_recovered: '异常仍在持续。'
about.errors_by: '{name} 记录了 {count} 条错误，全部来自这些实例：{counts}。'
about.only_on: '见于 {instances}。'
about.unusable: '{name} 已宕机或不可用：{reason}。'
about.slowest: '最慢的一次耗时 {duration}。'
about.stopped: '此后 {length} 内没有再出现。'
about.in_all: '共 {count} 条，分为以下几类：'
about.trouble: '{name} 存在异常：{finding}'
about.first: '第'
about.last: '最后'
about.unrecorded: '可能发生了没有记录的变更。{finding}'
about.unanswered_at: '发往 {places} 的调用没有响应'
about.routes_fail: '在 {where}，同名接口的请求返回了 5xx：{routes}。'
about.calls_fail: '{caller} 对 {callee} 的调用存在异常：'
about.calls_fine: '未发现 {caller} 对 {callee} 的调用有异常。'
about.after_change: '{name} 在 {time} {kind}之后：{answer}'
about.before_change: '{name} 在 {time} {kind}之前：{answer}'
about.calls_unclear: '无法确定 {caller} 对 {callee} 的调用是否正常。两者之一存在异常：'
about.extent: '出现异常的组件：{names}。'
timings.line: '{name}：中位数约 {median}，p{percentile} 约 {high}，最慢 {slowest}，共 {count} 个请求。'
timings.source: '依据 {where} 在 {start} 至 {end} 的访问日志。'
requests.all: '{start} 至 {end}，{where} 的日志记录了 {count} 个请求。'
requests.status: '{start} 至 {end}，{where} 记录的 {all} 个请求中，状态码为 {status} 的有 {count} 个（{share}）。'
requests.none: '{start} 至 {end}，{where} 记录的 {all} 个请求中，没有状态码为 {status} 的。'
requests.since: '自 {time} 首次出现以来，{share} 的请求返回 {status}。'
requests.fails: '持续失败：{route}。'
requests.partly: '部分失败：{route}。'
requests.recovered: '曾经失败，现已恢复：{route}。'
requests.works: '正常，没有 5xx：{route}。'
requests.refused: '返回 4xx：{route}。'
requests.silent: '没有 5xx，但近期没有请求：{route}。'
requests.other: '未知接口的请求'
requests.got: '状态码：{statuses}。'
requests.failed: '{first} 至 {last} 共失败 {count} 次。'
requests.succeeded: '最后一次成功在 {time}。'
requests.source: '依据 {where} 的访问日志（{statuses}）。'
requests.of: '{all} 个中失败 {count} 个'
requests.none_sampled: '{start} 至 {end}，{where} 记录的 {all} 个请求的抽样中没有状态码为 {status} 的，可能仍有少量。'

# An incident's timeline
incident.correlating: 正在等待相关告警。
incident.triaging: 告警 {alerts} 条，级别 {severity}。
incident.collecting: 正在收集“{title}”的证据。
incident.diagnosing: 正在权衡证据。
incident.unexplained: 告警在触发，但已检查的数据都无法解释它。
incident.unexplained.apart: 已检查的数据都无法解释该告警。另在 {name} 发现与它没有已知关联的故障：{title}。
incident.again: 有告警加入或恶化，重新诊断。
incident.escalated.inconclusive: 未找到原因，需要人工排查。
incident.escalated.healthy: 目前未见异常，但告警可能再次触发。
incident.escalated.unsure: 置信度 {confidence:.2f}，低于 {bar}，需要人工判断。
incident.escalated.ended: 故障似已结束，不提出操作。
incident.escalated.no_action: Rootcall 没有可用的操作，需要人工处置。
incident.escalated.spent: 该处置已尝试过或未获批准，需要人工处置。
incident.escalated.unplanned: 无法制定操作计划：{why}
incident.escalated.blocked: “{what}”未通过检查：{why}
incident.escalated.assistant: 建议：{what}。助手模式下 Rootcall 不执行任何操作。
incident.escalated.shadow: 本会建议：{what}。影子模式下不通知任何人。
incident.escalated.expired: “{what}”到期前无人批准。
incident.escalated.refused: 操作服务未确认执行“{what}”：{why}
incident.escalated.failed: “{what}”未完成：{why}
incident.escalated.unseen: 无法确认“{what}”之后已恢复：缺少 {symptoms} 的数据。
incident.escalated.still_firing: “{what}”之后未测到症状，但告警仍未结束，需要人工确认。
incident.escalated.broken: Rootcall 在 {state} 阶段出错：{why}
incident.automatic: “{what}”属于已列出的低风险操作，自动执行。
incident.waiting: “{what}”需要审批。
incident.unlinked: 没有证据表明告警与该故障有关。
incident.unanswered: “{what}”仍无人审批。
incident.approved: '{who} 批准了“{what}”。{reason}'
incident.rejected: '{who} 拒绝了“{what}”。{reason}'
incident.verifying: “{what}”已执行，正在验证效果。
incident.no_help: “{what}”未奏效，仍存在：{symptoms}。
incident.reverting: 正在撤销。
incident.reverted: 已撤销。
incident.not_reverted: 未能撤销：{why}
incident.corrected: '{who} 已将诊断标记为错误。真实原因：{cause}。'
incident.corrected.unknown: 尚未查明
incident.corrected.earlier: 在 {id} 中，{who} 曾将同样的诊断标记为错误。当时的真实原因：{cause}。
incident.resolved.person: '{who} 已将其标记为解决。{reason}'
incident.resolved.early: 告警在诊断开始前已结束。
incident.resolved.alerts: 告警已结束。
incident.resolved.verified: “{what}”之后已恢复。告警已结束，以下症状已消失：{symptoms}。
incident.resolved.cured: “{what}”之后已恢复，以下症状已消失：{symptoms}。
incident.resolved.alerts_only: “{what}”之后告警已结束，没有可复测的症状。
incident.resolved.request: “{what}”已执行。没有可验证的症状。
incident.merged: 已并入 {id}。
incident.closed: 已关闭。
incident.closed.unverified: 告警早已结束，已关闭；恢复始终未获确认。
incident.closed.request: 没有关联的告警，已关闭。
incident.news.cause: 诊断有变。{summary}
incident.news.severity: 级别变为 {severity}。
incident.news.spread: 新增受影响对象（{count}）：{names}。
incident.lesson.blind: 缺少 {source} 数据源：{reason}
incident.lesson.no_cause: 未找到原因，请通过反馈记录真实原因。
incident.lesson.runbook: 没有 Runbook 覆盖 {name}：{title}。
incident.lesson.probe: 没有探针能衡量其影响。
incident.lesson.case: 案例 {id} 待确认：`rootcall cases`。
incident.lesson.none: 未发现数据源或 Runbook 的缺口。
incident.someone: 有人
incident.request.asked: '{who} 请求：{message}'
incident.request.shadow: 未执行任何操作：Rootcall 处于影子模式。
incident.request.refused: 未执行任何操作。{why}
incident.request.known: 未执行任何操作。“{what}”已在事件 {id} 中等待审批。
incident.request.waiting_approval: 尚未执行。“{what}”正在事件 {id} 中等待审批。
incident.request.escalated: 未执行任何操作：助手模式下 Rootcall 不执行操作。“{what}”的计划已作为事件 {id} 转交人工。
incident.stake.money: 资金
incident.stake.stock: 库存
incident.stake.permissions: 权限
incident.stake.user_data: 用户数据
incident.impact.step: 查找衡量影响的探针。
incident.impact.touches: 可能涉及{what}。
incident.impact.no_probe: 敞口未知：没有可衡量它的探针。
incident.impact.estimate: '{probe}：{counts}敞口 {exposure}。'
incident.impact.range: '{low} 至 {high} {unit}'
incident.impact.unknown: 未知
incident.impact.sum: 各数字为 {probe} 对应列之和（{rows} 行）。
incident.impact.partial: '{probe} 的结果被截断（{rows} 行），各项之和只是下限，上限未知。'

# Cards
card.received: 已接收
card.correlating: 正在关联告警
card.suppressed: 已抑制
card.triaging: 正在分诊
card.collecting: 正在收集证据
card.diagnosing: 正在诊断
card.risk_decision: 已诊断
card.automatic_action: 正在自动处置
card.waiting_approval: 等待审批
card.escalated: 需要人工介入
card.executing: 正在执行
card.verifying: 正在验证
card.resolved: 已恢复
card.learning: 已恢复
card.closed: 已关闭
card.info: 提示
card.warning: 警告
card.critical: 严重
card.escalation: 已升级 · {title}
card.incident: 故障
card.alert: 告警内容
card.alerts: 告警
card.firing: '{alerts} 条中 {firing} 条未恢复，{severity}'
card.diagnosis: 诊断
card.plan: 处置
card.exposure: 风险敞口
card.open: 查看故障
card.review: 查看并审批
card.handover: '{user} 需要人工介入'
card.someone: 有人
card.handed_over: 需要人工介入，摘要正在发往 {channels}：
card.about: 关于 {incident}
card.stranger: 无法确认你的身份。请将你的 ID {sender} 加入 Rootcall 配置中此渠道的 users。
card.no_report: 没有你可查看的诊断结果。
card.interrupted: 回答被中断，请再问一次。
card.ticket_failed: 工单未能创建，请手动创建。
card.ticket_unsure: 工单可能未创建。为避免重复，没有再次发送，请确认。

# Cards about releases and risks
card.release_unknown: 未能判定发布：{service}
card.risk: 新的风险：{name}
card.risk_since: 已于 {due} 发生。
card.risk_due: 按当前趋势，预计在 {due} 发生。

# Federation
federation.answered: '{asked} 个集群中有 {answered} 个作出了回答。'
federation.cause_found: 已找到原因：{names}
federation.inconclusive: 尚无定论：{names}
federation.healthy: 未发现故障：{names}
federation.unanswered: 没有回答，状态未知：{names}
federation.not_asked: 未查询：{names}
federation.more: '{names} 等，另有 {count} 个'
federation.alike: 多个集群各自的证据指向同类故障：{entity}，{title}（{names}）
federation.no_answer: 没有回答（{kind}）
federation.confidence: '{verdict}，置信度 {confidence:.0%}'
federation.asked_as: 所问：{question}
federation.report: 报告：/reports/{id}
federation.blind_spot: 盲区：{spot}
federation.simulated: 数据为模拟数据。
federation.evidence_left_out: 证据过大，已省略。查询更少的集群即可获得。
federation.not_kept: 报告未能保存在本机，原因见服务日志。
federation.model_failed: 模型未完成集群选择，其余由规则选择。{reason}
federation.listing: 查找问题涉及的集群
federation.chosen: '{total} 个集群中的 {count} 个：{names}'
federation.anything: 有什么问题？

# Kubernetes' custom resources
kubernetes.custom.failed: "{item} 的状态为 {state}。"
kubernetes.custom.because: "{failure}其依赖的 {item} 状态为 {state}。"
kubernetes.custom.fix: "请检查 {item} 所依赖的 {suspect}。"
