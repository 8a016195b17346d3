# Each language has the same keys, with the same placeholders.

# An investigation's steps, reasoning and summary
ask.which: 'Several services have that name: {choices}. Which one do you mean?'
ask.unknown: 'No source knows a service called {name}. The nearest names are: {nearest}. Which one do you mean?'
ask.reason: Search the knowledge bases.
ask.nothing: Nothing in the knowledge bases supports an answer.
ask.passages: These passages are the closest to the question.
ask.not_live: This comes from documents, and says nothing about the system's state now.
ask.dropped: '{count} sentence(s) of the model were left out: their sources do not bear them out.'
ask.no_prose: The model wrote nothing. {problem}
blind.hidden: The trouble of {name} leads to a service outside your scope.
blind.hidden_hint: Ask someone with a wider scope to look.
check.no_probe: No probe is named or tagged {tag}.
check.no_value: The investigation has no usable value for {name}.
claim.normal: 'checked and normal: {aspects}'
claim.line: 'The stack trace leads to line {line} of “{path}”: “{text}”'
claim.commit: 'Line {line} of “{path}” last changed at {at}, in commit “{id}” by “{author}”: “{subject}”'
hint.case: A similar incident on {day} was {cause} in {entity}, confirmed by {person} ({id}).{note}
hint.document: 'A past incident of {entity}: {title} ({id}).'
language: English
list.separator: ', '
next.owner: Tell {owner}, the owner of {name}.
next.narrow: If users still suffer, ask again with the service, the time, or a trace id.
next.advice: '{name}. {advice}'
next.guardrail: 'Take care: {guardrail}'
note.request_not_found: The request {id} was not found in logs or traces, so the whole window was examined.
note.stalled: Two closer looks in a row changed nothing, so the arbiter stopped.
note.forbidden: Advice was left out, because it names an action that is forbidden here.
note.claim_dropped: A claim was dropped, because evidence {id} does not bear it out.
note.fell_back: The model did not finish, so the verdict is that of the rules alone. {problem}
note.failed: The model's {role} did not finish. {problem}
note.unchanged: The model found nothing that changes the rules' verdict.
note.dropped: '{count} of the model''s claims failed their check against the evidence, and were dropped.'
note.malformed: Part of an answer by the model's {role} could not be read, and was left out.
note.wrote_call_as_text: The model wrote a tool call as text, which was read from there or asked for again. Check that the endpoint has tool calling on.
note.repeated_call: The model repeated a tool call, which was refused.
note.called_unknown_tool: The model called a tool that it was not given, which was refused.
note.ran_out_of_turns: One of the model's specialists was stopped at its limit of turns.
note.refused: 'The model suspected {name}, which was not accepted: {why}'
note.stale: “{title}” may be out of date ({why}). Check before following it.
note.conflict: “{title}” and “{other}” conflict.
note.conflict_says: 'One says: {this} The other: {other}'
note.candidate: 'Kept as a candidate case. Once the cause is known: rootcall cases confirm {id}'
note.not_kept: The case was not kept. {problem}
note.other_version: The stack trace does not fit {path} as the repository has it. Set the repository's revision to what is deployed.
note.unread: The stack trace could not be followed into the source. {problem}
reason.echo: Its dependency {name} is in trouble, which explains what shows here.
reason.front: 'It seems to be the address of {name}: the same callers, and the same trouble from the same moment.'
reason.starves: Requests pass through it on their way to {names}.
reason.shielded: The services between it and {names} are fine.
reason.not_slow: It fails, but the complaint is of slowness.
reason.not_fail: It is slow, but the complaint is of failures.
reason.hiccup: It ended by itself within a minute.
reason.began_earlier: It was like this well before its callers suffered.
reason.deepest: Nothing that it calls explains its trouble.
reason.cycle: It and {names} call each other and suffer together, so the direction of calls cannot tell them apart.
reason.unmapped: What it calls is not known, so it may only be passing on another's trouble.
reason.too_small: Its trouble is too small to account for that of {names}.
reason.spreads: '{metric} rose here and in its callers ({names}), and in nothing that it calls. What it measures is not known.'
reason.explains: It explains the symptoms of {names}, which depend on it.
reason.unconnected: Nothing that suffers depends on it.
reason.harmless: What was measured of its requests is as it was before.
reason.in_focus: It is on the call path of {names}.
reason.out_of_focus: It is not on the call path of {names}.
reason.over_before: It was over before the later trouble began.
reason.began_later: It began after most of the symptoms.
reason.after_neighbour: "It did not change, but {names} did just then, which may be what brought this on."
reason.before_neighbour: It was released just before {name}, which did not change, began to struggle with what it is sent.
reason.gets_new_input: New queries or data from {name} would explain what shows here.
reason.after_change: Its trouble began soon after it was changed.
reason.only_new_instances: Only the instances that run the change are affected.
reason.old_instances_too: It was changed, but instances without the change suffer too.
reason.some_instances: 'Only some of its instances are affected: {names}.'
reason.shared_node: '{names} suffer in their instances on this node.'
reason.crossing_node: Calls to {names} enter or leave this node, and they all suffer.
reason.beside_hidden: It calls a service outside your scope that is in trouble too.
reason.on_bad_node: Other services that rely on the node {name} suffer too.
reason.surge: More traffic came in here first, and {names} buckled under it.
reason.under_surge: It is strained by the traffic that comes in through {name}.
reason.above_hidden: It depends on a service outside your scope, which could explain what shows here.
reason.callers_mistake: Nothing is wrong with {name} itself, so what this caller asks for is wrong.
reason.turns_away: It only turns {name} away, for that caller's own mistake.
reason.told_by: It is the same fault as that of {name}, the one service that it stops.
reason.measured: A new measurement of it moved during the incident. The cause is the model's reading of that measurement.
reason.logged: A log message from it or about it began with the symptoms. The cause is the model's reading of that message.
step.confirm_line: Check whether the log message that the model cites is new or surging.
reason.lead: The model's lead. Its figures were checked, but nothing shows that they are unusual.
settle.revert: Revert the change to {name} on one instance, and see whether that instance recovers.
settle.after_dependency: See whether {name} still suffers once {other} has recovered.
settle.trace: A trace of one bad request through {name} would show whether the trouble is in it or in what it calls.
settle.direct: Call {name} directly from another machine, and see whether it is as slow or fails as often.
settle.shed: Limit the traffic that comes in through {name}, and see whether the services below it recover.
settle.drain: Move one affected instance off {name}, and see whether it recovers.
settle.relieve: Fix or replace one affected instance of {name}, and see whether its symptoms end.
signal.metrics: metrics
signal.logs: logs
signal.traces: traces
step.topology: Learn who calls whom.
step.scan: Compare the window with the time before it.
step.changes: See what changed.
step.request: Find the request {id}.
step.separate: Look closer at {names}.
step.example: Fetch one request that shows the fault.
step.lines: Fetch a few of the log lines that a claim counts.
step.runbook: Find the matching runbook.
step.playbooks: Find the playbooks that apply.
step.playbook: Read the playbook “{title}”.
step.probes: Find the probes that a playbook asks for.
step.cases: Look for similar past incidents.
step.repositories: Find the suspect's repository.
step.line: Follow the stack trace to its line of source.
step.blame: See when that line last changed.
summary.cause_found: 'The cause is in {name}: {title}.'
summary.likely: 'The most likely cause is in {name}: {title}.'
summary.second: 'There is a second, separate fault in {name}: {title}.'
summary.inconclusive: 'No cause is established. The best lead is {name}: {title}.'
summary.no_lead: No cause was found, and health could not be confirmed.
summary.rival: '{name} is about as likely: {title}.'
summary.unseen_slow: Nothing that was checked measures how long requests take.
summary.unseen_fail: Nothing that was checked shows whether requests fail.
summary.no_data: There was no data to examine for this window.
summary.healthy: Nothing that was checked shows an incident in this window.
summary.restricted: Services outside your scope were not seen. Name one of yours to ask about it alone.
summary.covers: That covers {aspects} of {names}.
summary.components: '{count} components'
summary.missing_signals: Some faults show only in {signals}, and there were none to read.
summary.unrelated: There is an unrelated fault in {names}.
summary.subject: No service is called {name}, so this is what is wrong in the window, and may not be what you asked about.
summary.found: 'The most likely cause is in {name}: {title}. The model found this, and code checked its evidence.'
summary.probe: Telemetry shows nothing wrong, but the probe {probe} does. The cause is not known.
why.unmeasured: it cited no new measurement of it that moved during the incident, and no log message that began with it.
why.weighed: the rules had already weighed that signal.
why.normal: what it blamed was checked and is normal.
why.victim: it calls something that is itself in trouble.
why.unconnected: trouble there cannot reach what suffers.
why.late: it moved only after the symptoms began.

# Reports, and the terms for verdicts, kinds and aspects
term.verdict.cause_found: Cause found
term.verdict.inconclusive: Inconclusive
term.verdict.healthy: Healthy
term.headline.inconclusive: The evidence does not single out a cause
term.headline.healthy: No incident was found
term.others.cause_found: Alternatives
term.others.inconclusive: Leads
term.others.healthy: Weak signals
term.other.cause_found: Alternative
term.other.inconclusive: Lead
term.other.healthy: Weak signal
term.status.ok: ok
term.status.empty: empty
term.status.partial: partial
term.status.denied: denied
term.status.error: error
term.status.absent: not set up
term.category.infrastructure: Infrastructure
term.category.network: Network
term.category.middleware: Middleware
term.category.application: Application
term.category.configuration: Configuration
term.category.third_party: Third party
term.aspect.latency: latency
term.aspect.errors: errors
term.aspect.traffic: traffic
term.aspect.cpu: CPU
term.aspect.memory: memory
term.aspect.disk: disk
term.aspect.network: network
term.aspect.io: disk and network throughput
term.aspect.pool: pools
term.aspect.queue: queues
term.aspect.logs: logs
term.aspect.own_time: own time
term.aspect.call_delay: call delay
term.aspect.flow: request flow
term.aspect.workload: workloads
term.aspect.up: being up
term.aspect.counters: status counters
term.kind.latency_up: Latency up
term.kind.errors_up: Errors up
term.kind.traffic_up: Traffic up
term.kind.traffic_down: Traffic down
term.kind.alert_firing: Alert firing
term.kind.metric_shift: Metric moved
term.kind.broad_shift: Many metrics moved together
term.kind.cpu_saturation: CPU saturated
term.kind.memory_saturation: Memory saturated
term.kind.memory_growth: Memory growing
term.kind.disk_saturation: Disk saturated
term.kind.network_errors: Network errors
term.kind.pool_exhaustion: Pool exhausted
term.kind.queue_lag: Queue backing up
term.kind.usage_up: Usage up
term.kind.restarts: Restarts
term.kind.instance_down: Instance down
term.kind.error_logs: Error logs
term.kind.log_new: New log line
term.kind.log_surge: Log line surging
term.kind.log_gone: Log line gone
term.kind.error_origin: Errors start here
term.kind.own_time_up: Slow in its own code
term.kind.call_delay: Time lost in a call
term.kind.dependency_slow: Dependency slow
term.kind.dependency_errors: Dependency failing
term.kind.serial_calls: More calls per request
term.kind.flow_change: Requests take another path
term.kind.object_fault: Kubernetes fault
term.kind.fault: Fault
term.kind.caller_fault: A caller is turned away
term.kind.restart: Restart
term.kind.reload: Reload
term.kind.schema: Schema change
term.kind.deploy: Deploy
term.kind.config: Config change
term.kind.flag: Flag change
term.kind.scale: Scaling
term.kind.infrastructure: Infrastructure change
term.kind.other: Change
report.report: Rootcall report
report.simulated: Simulated incident
report.simulated_note: This data is made up; it comes from no real system.
report.confidence: Confidence
report.question: Question
report.clarification: Please clarify
report.window: Window
report.cause: Cause
report.category: Category
report.place: Where
report.owner: Owner
report.onset: Onset
report.duration: Duration
report.ongoing: '{length}, still going on when the window ended'
report.ended: '{length}, ended at {time}'
report.affected: Affected
report.impact: Impact
report.chain: Causal chain
report.changes: What changed
report.no_changes: No change shows in the sources that were read.
report.second_fault: Second fault
report.unrelated: Other faults
report.risks: Risks
report.blind_spots: Blind spots
report.no_blind_spots: None.
report.not_set_up: 'Not set up: {sources}'
report.next_steps: Next steps
report.runbook: Runbook
report.hints: Similar past incidents (not evidence)
report.hints_short: Seen before
report.notes: Notes
report.trends: Trends
report.baseline: Baseline
report.graph: Service graph
report.graph_note: Arrows point from caller to callee. {shown} of {total} services are shown, with the calls that bear on the suspects.
report.suspect: Suspect
report.timeline: Timeline
report.window_start: Window starts
report.window_end: Window ends
report.recovered: Back to normal
report.samples: Log samples
report.hypotheses: Hypotheses
report.score: score
report.for: Evidence for
report.against: Evidence against
report.nothing: None found.
report.reasoning: How it was weighed
report.would_settle: What would settle it
report.checked: Checked and found normal
report.checked_count: '{count} checked'
report.evidence: Evidence
report.evidence_note: 'Code checked each claim against the item that it cites. To check again, offline:'
report.missing: This evidence is missing.
report.query: Query
report.open: Open in the source
report.fix: Fix
report.traces: Traces
report.raw: As the tool returned it
report.redacted: '{count} value(s) redacted'
report.by_model: written by a model
report.steps: How it was investigated
report.tool: Tool
report.why: Why
report.result: Result
report.more: and {count} more
report.cut: --out FOLDER saves the whole report
report.usage: '{calls} tool calls in {seconds} s'
report.no_model: no model
report.versions: Rootcall {rootcall}, rules {rules}, policy {policy}
report.zone: Times are in {zone}
report.range: '{start} to {end}'
report.close: Close
report.since: Since
report.harmed: Who is harmed
report.to_do: What to do
report.claimed: claimed
report.lines: Some of the lines
report.waterfall: One such request, {length} long
report.more_spans: and {count} more spans
report.extent: The line reaches {high}, and ends at {last}.
report.measured.scan_metrics: '{now} is the metric''s typical value from the onset on, and not its peak.'
report.measured.scan_logs: '{now} is counted in log lines, from the onset on.'
report.measured.scan_traces: '{now} is counted in traced requests, from the onset on.'
report.differ: Metrics, logs and traces each see their own share of the requests, so one rate can differ a little between them.
report.inferred: 'Dashed: no call was seen, and the harm suggests one'
report.harm_path: Path of the harm
term.source.scan_metrics: metrics
term.source.scan_logs: logs
term.source.scan_traces: traces
report.colon: ': '
report.comma: ', '
report.days: '{count} d'
report.hours: '{count} h'
report.minutes: '{count} min'
report.seconds: '{count} s'

# Findings of the metrics server
finding.or: ' or '
metrics.all: '{what}.'
metrics.some: '{what} on {count} of {total} instances.'
metrics.rose: '{name}: {noun} rose from {baseline} to {now}'
metrics.fell: '{name}: {noun} fell from {baseline} to {now}'
metrics.grew: '{name}: {noun} grew steadily from {baseline} to {now}'
metrics.is: '{name}: {noun} is {now}'
metrics.restarted: '{name} restarted {count} time(s)'
metrics.calls: '{noun} in the calls it makes'
metrics.calls_to: '{noun} in calls to {peer}'
metrics.note.chronic: ', as it was before the window'
metrics.note.daily: ', as on earlier days at this time'
metrics.note.earlier_days: ', compared with earlier days at this time'
metrics.note.idle: ', while it uses {use:.0%} of its CPU limit'
metrics.note.memory: ', as its memory filled'
metrics.note.cpu: ', after its CPU ran short'
metrics.signal.latency: latency
metrics.signal.error_ratio: share of failed requests
metrics.signal.error_rate: errors
metrics.signal.traffic: traffic
metrics.signal.cpu_ratio: use of its CPU limit
metrics.signal.cpu_ratio.machine: use of its CPU
metrics.signal.cpu_throttling: CPU throttling
metrics.signal.cpu_usage: CPU use
metrics.signal.memory_ratio: use of its memory limit
metrics.signal.memory_ratio.machine: use of its memory
metrics.signal.memory_usage: memory use
metrics.signal.disk_ratio: disk use
metrics.signal.network_usage: network use
metrics.signal.disk_io: disk throughput
metrics.signal.network_errors: dropped or resent packets
metrics.signal.pool_ratio: use of its pool
metrics.signal.pool_waiting: wait for its pool
metrics.signal.pool_timeouts: pool timeouts
metrics.signal.queue_depth: backlog
metrics.signal.queue_age: queue delay
metrics.signal.dead_letters: dead letters
metrics.fired: '{name}: alert {alerts} fired.'
metrics.firing: '{name}: alert {alerts} is firing.'
metrics.standing: ' It was so before the window too.'
metrics.unwatched: '{name}: its exporter is down, so nothing watches it.'
metrics.silent: '{name}: all its metrics stopped, while those of others went on.'
metrics.broad_shift: '{name}: {count} of {total} metrics shifted together.'
metrics.went: ' {lead} went from {baseline} to {now}; next were {rest}.'

# Findings of the logs server. {first}, {second} and {third} are log statements
logs.about: 'about '
logs.logged: Logged "{first}" {count} time(s).
logs.logged.new: Logged "{first}" {count} time(s), and not in the {earlier} before.
logs.logged.surge: Logged "{first}" {count} time(s), {ratio:.0f} times its usual rate.
logs.logged.as_before: Logged "{first}" {count} time(s), much as before.
logs.gone: Stopped logging "{first}", which came {rate:.2g} times a second before.
logs.started: Started {count} times, each with "{first}".
logs.cannot_start: Failed to start {count} time(s), with "{first}".
logs.stopped: Logged "{first}", and has not started again.
logs.in_calls: '{sentence}, in calls to {callee}.'
logs.follows: ' This follows a change in {name} in the same requests.'
logs.answered.rose: '{now.hits} of {now.total} requests were answered with {statuses}, against {usual.hits} of {usual.total} at other times.'
logs.answered.as_before: '{now.hits} of {now.total} requests were answered with {statuses}, much as before.'
logs.answered.uncompared: '{now.hits} of {now.total} requests were answered with {statuses}, with nothing to compare.'
logs.slow: '{now.hits} of {now.total} requests took about {slow:.0f} ms, against a usual {usual:.0f} ms.'
logs.flow.counts: in {now.hits} of {now.total} requests, against {usual.hits} of {usual.total} otherwise
logs.flow.error: Requests take another branch after "{first}" and log "{second}" {counts}.
logs.flow.branch: 'Requests take another branch after "{first}": "{third}" in place of "{second}" {counts}.'
logs.flow.skip: Requests skip "{second}" after "{first}" {counts}.
logs.flow.stop: Requests stop short of "{second}" after "{first}" {counts}.
logs.flow.unreached: Requests no longer reach {callee} ("{second}") after "{first}" {counts}.
logs.flow.missing: '"{second}" is missing {counts}, though {caller} still goes through "{first}" as usual.'

# Findings of the traces server
traces.status: ' with HTTP {status}'
traces.calls_failed: Calls from {name} to {peer} ({place}) failed{status}
traces.began: Failures began in {name} at {place}{status}
traces.errors: '{what} in {now.hits} of {now.total} requests, against {usual.hits} of {usual.total} at other times.'
traces.errors.new: '{what} in at least {count} request(s); none was found before.'
traces.errors.uncompared: '{what} in at least {count} request(s); there is no earlier request to compare with.'
traces.failed: '{name} failed {operation} in {now.hits} of {now.total} requests, against {usual.hits} of {usual.total} at other times.'
traces.slow: '{what} {slow} in {now.hits} of {now.total} requests, against a usual {usual}.'
traces.latency_up: '{name} answered {operation} in'
traces.own_time_up: The own time of {name} in {operation} was
traces.call_delay: Calls from {name} to {peer} lost
traces.dependency_slow: '{name} waited on {peer} ({operation}) for'
traces.mostly: '{operation} (mostly in {span})'
traces.serial_calls: '{name} calls {peer} {many:.0f} times for one {operation}, against a usual {usual:.0f}; each takes {now} ({before} before), {total} in all.'
traces.hub.even: Time is lost on {delayed} of the {measured} measured edges of {name}, typically {lost} a call, and evenly, as on a slow network path.
traces.hub.uneven: Time is lost on {delayed} of the {measured} measured edges of {name}, typically {lost} a call, and unevenly, as with queueing, a CPU quota or packet loss.
traces.flow: In {name}, {now.hits} of {now.total} requests for {operation} {what}, against {usual.hits} of {usual.total} at other times.
traces.flow.new: take a new step, {step}
traces.flow.skip: skip {step}
traces.flow.skip_and_end: skip {step} and end with {last}
traces.flow.call: the call to {callee} ({step})
traces.doubt.departs_first: '{sentence}; they first depart in {name}.'
traces.doubt.untraced: '{sentence}; that span may be an untraced call.'
traces.doubt.waits: '{sentence}; its calls to {name} lose about as much.'
traces.doubt.slow_caller: '{sentence}; the caller itself is slow too.'
traces.doubt.no_client_spans: '{sentence}; with no client spans, the network and the caller''s own code cannot be told apart.'
traces.request.failed: The request failed first in {name}, {place}{status}.
traces.request.calling: calling {peer} ({span})
traces.request.at: at {span}
traces.request.spent: The request spent {part} of its {whole} {place}.
traces.request.own_time_up: in the own code of {name}
traces.request.call_delay: between {name} and {peer}, outside both
traces.request.dependency_slow: in {name} waiting for {peer}
traces.request.serial_calls: in {count} calls from {name} to {peer}

# Releases and risks
step.compare: "Compare the new instances with the old."
step.forecast: "See what is near its limit."
release.against_old: "{name}: {noun} is {now} on its new instances, against {baseline} on the old ones at the same time."
release.against_before: "{name}: {noun} went from {baseline} to {now} with the release."
release.refused: "share of requests refused with 4xx"
release.cpu: "CPU time for each request"
release.calls: "the number of calls to {peer} for each request"
release.any_calls: "the number of calls ({name}) for each request"
release.climbing: "{noun}, which still climbs,"
release.subject: "{metric} of the new instances"
risk.full_in: " At this rate it reaches the limit in {length}."
release.question: "Did the release of {name} do harm?"
release.failed: "The release of {name} did harm."
release.failed_version: "Release {version} of {name} did harm."
release.pass.old_instances: "In {requests} requests, its new instances did no worse than the old ones beside them."
release.pass.before: "It served {requests} requests, and no harm followed from it."
release.excused: "There is a fault that is not its own: {finding}"
release.doubt: "This began with it, and may or may not be its doing: {finding}"
release.inherited: "It adds no harm, but that of the release before goes on: {finding}"
release.crashing: It began to restart again and again, and shows no version. If it was released, name it to have that judged.
release.too_few: "No harm shows, but it has served only {requests} requests well. It needs {needed} more."
release.at_this_rate: " At this rate that takes {length}."
release.too_soon: "It has only just started. Look again in {length}."
release.uncounted: "No harm shows, but no metric, access log or trace shows it serving requests."
release.blind: "Not all could be read from {source}: {reason}"
release.no_release: "No release or restart of it was found. Record it in the CMDB, post it to the host, or give its metrics a version label."
release.too_many: "There were too many releases to judge at once. Name this service to judge it."
release.counts: "Releases: {fail} failed, {unknown} unknown, {pass} passed. Risks: {risks}."
release.none: "No release was found in the window. Risks: {risks}."

# Changes that the servers notice
change.logged: '{name} logged "{text}".'
change.restarted: '{name} restarted{where}.'
change.version_label: '{name}: the version label changed from {before} to {after}.'
change.line_version: Log lines of {name} began to carry version {after}, after {before}.
change.span_version: Spans of {name} began to carry version {after}, after {before}.
change.rollout: '{workload} rolled out revision {revision}, which changes {fields}.'
change.rollout.template: its template
change.scaled_to_zero: '{workload} was scaled to 0 replicas.'
change.config_edited: '{config}, which {workload} reads, was edited.'

# Findings of the Kubernetes server, by cause. Those that a message's wording establishes are in packs/kubernetes
kubernetes.signature: '{workload} {says}.'
kubernetes.in_common: '{count} workloads fail alike and have {name} in common. '
kubernetes.follows: ' It follows from the fault of {name}.'
kubernetes.workload_unhealthy: '{workload} has {ready} of {workload.desired} pods ready.'
kubernetes.workload_unhealthy.pod: '{workload} has {workload.ready} of {workload.desired} pods ready; Pod/{pod.name} is {pod.state}.'
kubernetes.workload_unhealthy.crash: '{workload} has {workload.ready} of {workload.desired} pods ready; the container {container.name} exited with code {code} and has restarted {container.restarts} time(s).'
kubernetes.past_warnings: '{workload} is running, and {of} got the warning {event.reason} {event.count} time(s).'
kubernetes.no_ready_pod: '{workload} has no ready pod. '
kubernetes.quota_exceeded: The ResourceQuota {quota} has too little {resource} left, so {workload} cannot create its pods.
kubernetes.quota_exceeded.fix: Raise {resource} in the ResourceQuota {quota}, or lower what the namespace uses.
kubernetes.quota_exceeded.absent: '{absent} does not exist, and the {quota} leaves no room to create it: {used} of {hard} {resource} are used.'
kubernetes.quota_exceeded.absent.fix: Raise {resource} in the ResourceQuota {quota.name}, then create {absent}.
kubernetes.a_service: A Service for {workload}
kubernetes.pod_stuck_terminating: Pod/{pod} does not finish terminating.
kubernetes.pod_stuck_terminating.fix: Check the controller behind its finalizers, and the kubelet of its node.
kubernetes.pod_stuck_terminating.finalizers: Pod/{pod} does not finish terminating; it waits for {finalizers}.
kubernetes.out_of_memory: '{workload} was killed for lack of memory: the container {container.name} has a limit of {limit} and has restarted {container.restarts} time(s).'
kubernetes.out_of_memory.fix: Raise the memory limit, or find what makes the process grow.
kubernetes.out_of_memory.unlimited: '{workload} was killed for lack of memory: the container {container.name} has no limit and has restarted {container.restarts} time(s).'
kubernetes.port_in_use: '{workload} crashes: its containers {names[0]} and {names[1]} both use port {port}.'
kubernetes.port_in_use.fix: Give each container a port of its own.
kubernetes.container_exits_early: '{workload} keeps restarting, because the container {container.name} finishes with exit code 0.'
kubernetes.container_exits_early.fix: Run the server in the foreground, or use a Job for work that ends.
kubernetes.command_invalid: '{workload} exits with code {code}: its command cannot be run.'
kubernetes.command_invalid.fix: Correct command or args.
kubernetes.scaled_to_zero: '{workload} is scaled to 0 replicas, so {service} has no endpoints.'
kubernetes.scaled_to_zero.fix: Scale it up again, and find who scaled it down.
kubernetes.cluster_dns: cluster DNS
kubernetes.dns_down: 'Cluster DNS is down. '
kubernetes.rollout_paused: '{workload} has {ready} of {workload.desired} pods ready, and its rollout is paused.'
kubernetes.rollout_paused.fix: Resume it.
kubernetes.autoscaler_at_maximum: '{workload} cannot grow: {scaler} wants more than its {most} replicas.'
kubernetes.autoscaler_at_maximum.fix: Raise maxReplicas.
kubernetes.autoscaler_without_metrics: '{workload} cannot grow: {scaler} gets no metrics.'
kubernetes.autoscaler_without_metrics.fix: Set resource requests on every container, and check the metrics server.
kubernetes.service_missing: '{workload} has no Service, so {caller} cannot reach it at {address}.'
kubernetes.service_missing.fix: Create a Service called {workload.name} that selects its pods.
kubernetes.dependency_address_wrong: '{workload} is told by {address.variable} to call {address}, and no Service has that name.'
kubernetes.dependency_address_wrong.fix: Point {address.variable} at {meant}.
kubernetes.any_service: a Service that exists
kubernetes.dependency_address_wrong.mixed_up: '{workload} is told by {address.variable} to call {address}, although Service/{meant} exists.'
kubernetes.dependency_address_wrong.localhost: '{workload} calls port {port} on localhost, which is its own pod; {service} offers it.'
kubernetes.dependency_address_wrong.localhost.fix: Set the address to {service.name}:{port}.
kubernetes.service_port_mismatch: '{address.service} offers port {ports}, and its callers, such as {workload}, use {address.port}.'
kubernetes.service_port_mismatch.fix: Set the Service's port to {address.port}.
kubernetes.dependency_port_wrong: '{workload} is told by {address.variable} to call {address}, and {address.service} offers port {ports}.'
kubernetes.dependency_port_wrong.fix: Set the port in {address.variable} to {ports}.
kubernetes.pod_dns_misconfigured: '{workload} cannot resolve Service names, because it uses {setting} in place of cluster DNS.'
kubernetes.pod_dns_misconfigured.fix: Set dnsPolicy to ClusterFirst, or to ClusterFirstWithHostNet with hostNetwork.
kubernetes.own_name_servers: dnsPolicy None with the name servers {servers}
kubernetes.host_network: hostNetwork without ClusterFirstWithHostNet
kubernetes.ingress_class_missing: No controller serves {ingress}, because there is no IngressClass {wanted}.
kubernetes.ingress_class_missing.fix: 'Use one of: {known}.'
kubernetes.ingress_backend_missing: '{route.table} sends {route.label}{route.path} to Service/{route.host}, which does not exist.'
kubernetes.ingress_backend_missing.fix: Create that Service, or correct the name.
kubernetes.ingress_backend_missing.misspelt: '{route.table} sends {route.label}{route.path} to Service/{route.host}, which does not exist.'
kubernetes.ingress_backend_missing.misspelt.fix: Set the back end to {meant.name}.
kubernetes.ingress_port_mismatch: '{route.table} sends {route.label}{route.path} to port {route.port} of Service/{route.host}, which offers {offered}.'
kubernetes.ingress_port_mismatch.fix: Set the back end's port to {offered}.
kubernetes.gateway_misroute: '{route.table} sends {route.path} to {route.host}, and no route leads to {meant}, which that route is named after.'
kubernetes.gateway_misroute.fix: Point the route at {meant.name}, and reload the gateway.
kubernetes.connections_exhausted: '{workload} has no connection left, and {count} other workload(s) report being refused.'
kubernetes.connections_exhausted.fix: Raise the server's connection limit, or find the client that holds too many.
kubernetes.network_policy_blocks: '{policy} blocks {what}.'
kubernetes.network_policy_blocks.fix: Add a rule that allows {what}, or narrow the policy's podSelector.
kubernetes.traffic: traffic from {caller} to {callee}
kubernetes.traffic.all: all traffic to {callee}
kubernetes.traffic.dns: DNS lookups from {caller}
kubernetes.service_proxy_down: Only pods on {node} fail to reach the cluster IP of {names}, which is up.
kubernetes.service_proxy_down.fix: Check that kube-proxy, or the plugin that replaces it, runs on {node}.
kubernetes.kubelet_down: '{node} has stopped reporting: its kubelet or the machine is down.'
kubernetes.kubelet_down.fix: Check that the machine is up, then the kubelet's service and journal.
kubernetes.node_network_not_ready: '{node} is not ready, because its network plugin is not.'
kubernetes.node_network_not_ready.fix: Check the CNI plugin's pod and configuration.
kubernetes.node_network_not_ready.routes: '{node} reports NetworkUnavailable.'
kubernetes.node_network_not_ready.routes.fix: Check the CNI plugin's pod and the node's routes.
kubernetes.container_runtime_down: '{node} is not ready, because its container runtime does not answer.'
kubernetes.container_runtime_down.fix: Restart the container runtime, and read its journal.
kubernetes.node_memory_pressure: '{node} reports MemoryPressure.'
kubernetes.node_memory_pressure.fix: Find what grew, and set memory requests close to real use.
kubernetes.node_disk_pressure: '{node} reports DiskPressure.'
kubernetes.node_disk_pressure.fix: 'Free disk space: unused images, logs and emptyDir volumes.'
kubernetes.node_pid_pressure: '{node} reports PIDPressure.'
kubernetes.node_pid_pressure.fix: Find the pod that leaks processes, and set podPidsLimit.
kubernetes.node_kernel_deadlock: '{node} reports KernelDeadlock.'
kubernetes.node_kernel_deadlock.fix: Drain and reboot the node.
kubernetes.node_filesystem_read_only: '{node} reports ReadonlyFilesystem.'
kubernetes.node_filesystem_read_only.fix: Drain the node and check its disk.
kubernetes.node_not_ready: '{node} is not ready.'
kubernetes.node_not_ready.fix: Read the kubelet's journal.
kubernetes.control_plane: '{component} is not doing its work: {evidence}.'
kubernetes.control_plane.fix: Check the static pod or service of {component}, and read its log.
kubernetes.control_plane.node: '{component} is not doing its work on {node}: {evidence}.'
kubernetes.unreconciled: '{workload} is at generation {wanted}, and its controller has only seen {seen}'
kubernetes.stale_lease: its leader lease was last renewed at {renewed}
kubernetes.never_considered: Pod/{pod} has had no scheduling attempt in {seconds} s
kubernetes.never_ready: never becomes ready
kubernetes.restarting: is restarted again and again
kubernetes.probe_wrong_port: '{workload} {effect}, because its {kind} probe checks port {port}, and the container serves on {ports}.'
kubernetes.probe_wrong_port.fix: Set the probe's port to {first}.
kubernetes.probe_wrong_protocol: '{workload} {effect}, because its {kind} probe uses {protocol} on port {port}, where the container speaks another protocol.'
kubernetes.probe_wrong_protocol.fix: 'Use the handler that the port speaks: grpc, tcpSocket, or httpGet with the right scheme.'
kubernetes.probe_wrong_path: '{workload} {effect}, because its {kind} probe asks for {path}, which answers {status}.'
kubernetes.probe_wrong_path.fix: Point the probe at a health path that exists and needs no login.
kubernetes.probe_command_invalid: '{workload} {effect}, because its {kind} probe runs a command or reads a file that is not there.'
kubernetes.probe_command_invalid.fix: Correct the probe's command.
kubernetes.probe_too_early: '{workload} {effect}, because its {kind} probe allows {seconds} s for it to start, and it needs longer.'
kubernetes.probe_too_early.fix: Add a startupProbe, or raise initialDelaySeconds, timeoutSeconds or failureThreshold.
kubernetes.scheduling_gated: '{workload} is held back by the scheduling gates {gates}.'
kubernetes.scheduling_gated.fix: Check the controller that should remove them.
kubernetes.scheduler_name_unknown: '{workload} waits for a scheduler called {scheduler}, which has never looked at its pod.'
kubernetes.scheduler_name_unknown.fix: Correct or remove schedulerName, or start that scheduler.
kubernetes.node_selector_mismatch: '{workload} cannot be scheduled: its nodeSelector asks for {wanted}, which no node has.'
kubernetes.node_selector_mismatch.fix: Correct nodeSelector, or label a node with {wanted}.
kubernetes.node_selector_mismatch.unseen: '{workload} cannot be scheduled: no open node meets its nodeSelector.'
kubernetes.node_selector_mismatch.unseen.fix: Compare nodeSelector with the nodes' labels.
kubernetes.node_affinity_mismatch: '{workload} cannot be scheduled: no worker node meets its required node affinity ({wanted}).'
kubernetes.node_affinity_mismatch.fix: Correct the required node affinity, or the nodes' labels.
kubernetes.node_affinity_mismatch.unseen: '{workload} cannot be scheduled: no open node meets its affinity.nodeAffinity.'
kubernetes.node_affinity_mismatch.unseen.fix: Compare affinity.nodeAffinity with the nodes' labels.
kubernetes.node_cordoned: '{workload} cannot be scheduled: the nodes that it may use are cordoned ({names}).'
kubernetes.node_cordoned.fix: Uncordon {names}, or let the workload run on other nodes.
kubernetes.taint_not_tolerated: '{workload} cannot be scheduled: it does not tolerate the taint {taint} on {node}.'
kubernetes.taint_not_tolerated.fix: Add a toleration for {taint}, or remove the taint.
kubernetes.taint_not_tolerated.unseen: '{workload} cannot be scheduled: it does not tolerate the nodes'' taints.'
kubernetes.taint_not_tolerated.unseen.fix: Add a toleration, or remove the taint.
kubernetes.requests.taken: ' It requests {requests}: other pods hold too much of every node.'
kubernetes.requests.too_large: ' It requests {requests}: more than any node has in all.'
kubernetes.service_selector_mismatch: '{service} selects {selector}, which matches no pod; the pods of {workload} have {labels}.'
kubernetes.service_selector_mismatch.fix: Set the Service's selector to {labels}.
kubernetes.service_selector_mismatch.other: '{service} selects {selector}, which matches those of {other}; the pods of {workload} have {labels}.'
kubernetes.service_selector_mismatch.wide: '{service} selects {selector}, which also matches {other}, and that does not serve port {port}.'
kubernetes.service_selector_mismatch.wide.fix: Narrow the Service's selector to {labels}.
kubernetes.service_without_pods: '{service} selects {selector}, and no workload has such pods.'
kubernetes.service_without_pods.fix: Deploy the workload behind it, or correct the selector.
kubernetes.listens_on_loopback: '{workload} listens on 127.0.0.1 only, so nothing outside its pod can connect.'
kubernetes.listens_on_loopback.fix: Make it listen on 0.0.0.0.
kubernetes.service_protocol_mismatch: '{service} forwards port {port} over {protocol}, which {workload} does not serve on {target}.'
kubernetes.service_protocol_mismatch.fix: Set the Service port's protocol to that of the container's port.
kubernetes.service_target_port_mismatch: '{service} sends port {port} to targetPort {target}, and {workload} serves on {offered}.'
kubernetes.service_target_port_mismatch.fix: Set targetPort to the container's port ({offered}).
kubernetes.no_named_port: no named port
kubernetes.load_balancer_not_provisioned: '{service} has no external address, because its load balancer cannot be created.'
kubernetes.load_balancer_not_provisioned.fix: 'Correct what the event names: an annotation, a subnet, a quota or an address pool.'
kubernetes.claim_missing: '{workload} cannot be scheduled: PersistentVolumeClaim/{name} does not exist or is being deleted.'
kubernetes.claim_missing.fix: Create the claim {name}, or correct claimName.
kubernetes.claim_missing.misspelt: '{workload} cannot be scheduled: PersistentVolumeClaim/{name} does not exist or is being deleted.'
kubernetes.claim_missing.misspelt.fix: Set claimName to {meant}.
kubernetes.unbound: '{workload} cannot start, because {claim} does not bind: {why}.'
kubernetes.volume_missing: its volume {volume} does not exist
kubernetes.volume_missing.fix: Restore the volume, or create the claim again.
kubernetes.storage_class_missing: there is no StorageClass {wanted}
kubernetes.storage_class_missing.fix: Create the claim again with a class that exists ({known}), or create the class.
kubernetes.volume_provisioning_failed: '{provisioner} has not provisioned a volume'
kubernetes.volume_provisioning_failed.fix: Check that {provisioner} is running, and read its log.
kubernetes.volume_node_affinity_conflict: the volume {volume} fits it, and is tied to nodes where the pod may not run
kubernetes.volume_node_affinity_conflict.fix: Correct the nodeAffinity of {volume}, or let the pod run there.
kubernetes.no_volume_available: no volume is offered for it
kubernetes.no_volume_available.fix: Create a matching PersistentVolume, or name a StorageClass that provisions one.
kubernetes.volume_already_bound: the volume {volume} is held by the claim {holder}
kubernetes.volume_already_bound.fix: Create another volume, or free {volume} by deleting that claim and clearing its claimRef.
kubernetes.claim_mismatch: it asks for {asked}, and the nearest volume, {volume}, has {offered}
kubernetes.claim_mismatch.fix: Make the claim's {path} and the volume {volume} agree.

# Error codes
triage.step.context: Find the service's owner, repository and neighbours.
triage.step.repository: Find the service's repository.
triage.step.meaning: Look the code up in the documents.
triage.step.locate: Find where the code is defined and raised.
triage.step.read: Read the source and its callers.
triage.step.caller: See how the caller deals with the code.
triage.step.runtime: Find the code on the alert's date.
triage.step.request: Follow one request that ended with the code.
triage.step.resource: See what the resources reported at the time.
triage.step.change: Look for a recent change.
triage.gap.repository_unknown: Neither the CMDB nor a document names the repository of {service}, so no source was read.
triage.gap.repository_missing: The repository of {service}, {repository}, is not among code.sources, so no source was read.
triage.note.outdated: '{title} gives the code another meaning than the source does, and was set aside.'
triage.note.not_seen: No log line or trace of that date reports the code.
triage.note.capped_blind: A source failed, and a reason against whitelisting may be in it, so confidence is at most medium.
triage.note.thin: The evidence of a business rule is thin, so confidence is at most medium. Read the condition before whitelisting.
triage.note.model_failed: The model failed, so the rules' answer stands. {problem}
triage.note.model_refused: The model proposed {action}, which the evidence does not allow.
triage.note.model_changed: The rules had chosen {action}.
triage.model.whitelist: Add the code to the alert whitelist.
triage.model.whitelist_and_refine: Whitelist the code, then improve how it is reported.
triage.model.rate_limit_internal: Review the limiter and the traffic that exceeds it.
triage.model.rate_limit_external: Slow the calls to the third party, or raise its quota.
triage.model.fix_code: Fix the code that the evidence points to.
triage.model.fix_config: Correct the setting that the evidence points to.
triage.model.handle_cloud_resource: Check the resource in the provider's console.
triage.language: English
triage.claim.logs: A log line says “{quote}”
triage.claim.traces: A span says “{quote}”
triage.claim.code: The source in {path} says “{quote}”
triage.claim.runbooks: A document says “{quote}”
triage.claim.cmdb: A change says “{quote}”
triage.change.commit: '{commit} by {author} on {day}: {subject}'
triage.change.event: '{kind} of {name} at {at}: {summary}'
triage.someone.their_limit: A third party
triage.someone.resource: a managed resource
triage.at: ' ({place})'
triage.changed.why: 'It began after a change to {who}: {change}.'
triage.changed.do: Undo or correct that change to {who}.
triage.our_limit.why: A rate limiter in {who} refuses the requests.
triage.our_limit.do: Find who exceeds the limit of {who}{at}; raise it if the traffic is legitimate.
triage.their_limit.why: '{who} refuses the calls for its rate limit or quota.'
triage.their_limit.do: Slow or queue the calls{at}, and ask for a higher quota.
triage.setting.why: A setting, address or certificate is missing or wrong.
triage.setting.do: Correct the setting that the error names.
triage.credentials.why: The service's own credentials or permissions are refused.
triage.credentials.do: Renew the credential or grant the permission that the call needs{at}.
triage.pool.why: A pool of connections or threads is used up.
triage.pool.do: Enlarge the pool, then see what holds it so long.
triage.tight_timeout.why: The call to {who} is given less time than it takes.
triage.tight_timeout.do: Set the timeout for {who} from its usual latency{at}.
triage.resource.why: The fault is in {who} itself, which is failing or full.
triage.resource.do: 'Check {who} in the provider''s console: enlarge it, fail it over, or open a ticket.'
triage.bug.why: An error in the program lies behind the code.
triage.bug.do: Fix the error where its stack trace points.
triage.regression.why: 'It began after a release of {who}: {change}.'
triage.regression.do: Review that change to {who}, and roll it back if this was not meant.
triage.serial_calls.why: '{count} calls to {who}, one after another, add up to {ms} ms. The longest takes {longest} ms, so the callee is not at fault.'
triage.serial_calls.do: Batch the calls, or run them side by side{at}.
triage.slow_code.why: The time goes in slow code or a slow query, in {who}.
triage.slow_code.do: Make that code or query cheaper before raising any timeout.
triage.timeout.why: Requests time out, and no trace shows where.
triage.timeout.do: Trace the handler's calls{at}, and check its code and timeouts before the resources.
triage.failing_callee.why: A call from the handler fails ({who}).
triage.failing_callee.do: Have the callee's fault fixed, and handle its failure where it is called{at}.
triage.failure.why: The code comes with a failure that is no refusal by a business rule.
triage.failure.do: Fix that failure{at}.
triage.catch_all.why: It is a catch-all code, behind which any fault can hide.
triage.catch_all.do: Give the failures behind it codes of their own{at}.
triage.unaccounted.why: It reads like a refusal, but its requests show something that a business rule does not account for.
triage.unaccounted.do: Find what lies behind the evidence below{at}, and keep the alert until then.
triage.unexplained.why: Nothing shows that the code is expected, and nothing shows its cause.
triage.unexplained.do: Log the cause where the code is raised{at}, document it, and keep its alert.
triage.new.why: 'It reads like a refusal, but it is new: {count} that day, and none on most earlier days.'
triage.new.do: Find what began to refuse users{at}, and keep the alert until then.
triage.jumped.why: 'It reads like a refusal, but it has jumped: {now} {measure} against {before} on earlier days, and {share} of the service''s records against {usual_share}.'
triage.jumped.do: Find why the rule{at} refuses so many more, and keep the alert until then.
triage.no_history.why: No earlier day could be compared, so an outage behind it cannot be ruled out.
triage.no_history.do: Keep the alert. Triage it again once the code is in the logs of a few days.
triage.measure.count: occurrences
triage.measure.users: users
triage.measure.busiest_hour: in its busiest hour
triage.step.history: Compare the day with earlier days.
triage.shared_code.why: Every occurrence is an expected refusal, but {count} different ones share the code.
triage.shared_code.do: Give the refusals that users must tell apart codes of their own{at}.
triage.reported_as_failure.why: It is an expected refusal, but is reported as a failure of the system.
triage.reported_as_failure.do: Report it as a business error, with no 5xx status or error log{at}.
triage.mishandled.why: It is an expected refusal, but its caller treats it as a failure ({who}).
triage.mishandled.do: Handle the code in the caller's own error handling ({who}).
triage.expected.why: It is a business rule's expected refusal. No rate limit, catch-all, timeout or other fault was found.
triage.expected.do: Add the code to the alert whitelist.
triage.push.recommended: 'Recommended: {action} for {service} {code} ({date})'
triage.push.needs_confirmation: 'Needs confirmation: {action} for {service} {code} ({date})'
triage.fact.meaning: Meaning
triage.fact.why: Why
triage.fact.where: Where
triage.fact.changed: Changed
triage.fact.do: Do
triage.fact.evidence: Evidence
triage.fact.unseen: Not seen
triage.fact.unconfigured: Lacking
triage.fact.note: Note

# The chat
chat.help: Ask me why something broke, whether a service is healthy, about pods, logs or a metric ("CPU and memory per node"), or how to do something. After a report, try "why not the database?" or "and an hour earlier?".
chat.thanks: Anything else?
chat.declined: All right. I have requested nothing new; a request made earlier stays until it is rejected.
chat.unclear: I did not understand. Do you want an investigation, a service's health, pods, logs, a metric or a runbook?
chat.not_a_lookup: That is not a quick lookup. Ask about a service's health, pods, logs or a metric.
chat.model_failed: 'The model was not used: {problem}'
chat.handover: 'This needs a person. Pass this summary on:'
chat.ask.service: Which service?
chat.ask.one_service: One service at a time, please. Which one?
chat.ask.measure: 'Which one: CPU, memory, disk, latency, error rate or traffic? PromQL works too.'
chat.ask.action: Nothing was done. I can request a restart, scaling, a rollback, a silence or a named webhook. Which, and for what?
chat.ask.replicas: To how many replicas?
chat.ask.alert: Which alert or service?
chat.ask.duration: For how long?
chat.ask.webhook: Which webhook?
chat.action.approval: Nothing was done. "{request}" needs approval, through `rootcall host`.
chat.follow.no_report: There is no diagnosis to talk about yet. To get one, ask "what is wrong?", or name the symptom, as in "why is checkout slow?".
chat.follow.nothing: The report has nothing on that.
chat.follow.confidence: '{summary} Confidence: {confidence:.0%}.'
chat.follow.also: 'What you asked about also shows this:'
chat.owner.known: '{name} is owned by {owner}.'
chat.owner.unknown: No owner is recorded for {name}.
chat.why.unknown: The evidence names no such thing, so it is not ruled out.
chat.why.suspect: '{name} is suspect number {rank}: {title}.'
chat.why.signs: '{name} shows these signs, but they did not make it a suspect:'
chat.why.normal: '{name} was checked, and found normal:'
chat.why.unseen: No finding points at {name}, but it was not checked directly, so it is not ruled out.
chat.step.lookup: Look it up.
chat.everything: the system
chat.health.trouble: 'Trouble in {name}:'
chat.health.changed: 'No fault shows in {name}, but its activity has changed:'
chat.health.ended: 'There was trouble in {name}, which has ended:'
chat.health.normal: 'Nothing that was checked is abnormal in {name}:'
chat.health.unseen: There is no data on {name} in this window, so I cannot tell. Is the name right?
chat.health.callers: 'No fault shows in {name} itself, but calls to it are in trouble:'
chat.health.strained: 'No failure or slowness shows in {name}, but this stands out:'
chat.alert.count: The metrics sources record {count} alert(s) in this window.
chat.alert.header: alert on state
chat.alert.firing: firing
chat.alert.ended: ended
chat.pods.count: '{count} pod(s), {unhealthy} unhealthy.'
chat.pods.header: namespace pod status
chat.logs.count: '{count} line(s) for {filters} from {start} to {end}.'
chat.logs.none: 'No line for {filters} from {start} to {end}.'
chat.stranger: I know no service called {name}. Is the name right?
chat.logs.pod: '{shown} line(s) from pod {pod}, for {filters}. No log store is configured, so other pods were not read.'
chat.logs.redacted: That text is a secret or personal data, so it is not searched for. Use a request or order id.
chat.logs.inside: ' From {start} on: {count}.'
chat.logs.by_service: ' By service: {counts}.'
chat.logs.by_instance: ' By instance: {counts}.'
chat.logs.by_level: ' By level: {counts}.'
chat.logs.by_status: ' By status: {counts}.'
chat.logs.edges: ' The first at {first}, the last at {last}.'
chat.logs.by_route: ' By route: {counts}.'
chat.logs.by_upstream: ' By back end: {counts}.'
chat.metric.latest: Values at the end of the window; {shown} of {count} row(s).
chat.metric.absent: I found no {measure} figures per {per} for that. You can type PromQL instead.
chat.metric.only_mean: 'The metrics have no percentile, only the mean. {instead}'
chat.metric.none: No series matches that query in this window.
chat.metric.header: series last mean max
chat.metric.over: ' Measured over the last {reach} of the window.'
chat.metric.at_end: ' Measured at the window''s end.'
chat.metric.bucket: 'between {low} and {high} (interpolated: {value})'
chat.mean: mean
chat.containers: containers
chat.measure.cpu: CPU
chat.measure.memory: memory
chat.measure.disk: disk
chat.measure.latency: latency
chat.measure.errors: error rate
chat.measure.traffic: traffic
chat.per.node: node
chat.per.pod: pod
chat.per.service: service
chat.left_out: 'This leaves out {words}, so it may not be what you asked:'
chat.at: 'At {time}, {answer}'
chat.future: 'That time has not come: the data ends at {time}.'
chat.not_considered: '(This does not take {words} into account.)'

# Questions about a component
figure.future: '{time}, in {length}'
figure.past: '{time}, {length} ago'
figure.share: "{name}, as a share"
figure.range: between {low} and {high} in the window
figure.stale: 'not known now, with no sample after {time}. Last known: {value}'
figure.increase: increase of {metric} in the window
figure.since: first seen at {time}
about.ended: 'Ended at {time}: '
about.since: 'Since {time} (for {length}): {claim}'
about.calls_logged: '{name} logs requests to {names}.'
about.maybe_deployed: '{name} restarted, perhaps with a new release. Its earlier version is not known, and it logged: {line}'
about.none_reported: The report lists no change that bears on it.
about.unknown: 'I found nothing on that for {name}. Either it is not recorded in this window, or I did not understand.'
about.can_ask: You can ask whether it is up, what it calls, what changed, what it logged, or for a figure{figures}.
about.such_as: ', such as: {figures}'
about.logged: '{name} logged {count} lines like this, the first at {first} and the last at {last}.{notes} The {which}: {line}'
about.calls: '{name} calls {names}.'
about.calls_none: No call from {name} shows in the sources that were read.
about.called: '{name} is called by {names}.'
about.called_none: No call to {name} shows in the sources that were read.
about.through: Through those, it depends on {names}.
about.inferred: Without traces or a CMDB, only the calls that a proxy or an error reveals are known.
about.components: '{count} component(s): {names}.'
about.is: '{name} is a {kind}'
about.at: at {places}
about.on: on {places}
about.also: 'also called {places}'
about.changes: 'Changes: {counts}. The last was at {time}:'
about.no_changes: 'I found no record of a {kind} of {name}.'
about.fronts: '{name} is a proxy, and most likely passes requests on to {names}, which nothing else calls. No source shows the call itself.'
figure.estimate: about {value}
figure.sum: '{parts}, added up'
figure.counter: '{value} since the counter began'
figure.reach: 'over {seconds} s'
figure.peak: '{value} at its highest, at {time}, and {last} at {end}'
figure.lowest: '{value} at its lowest, at {time}, and {last} at {end}'
figure.average: '{value} on average from {time}, and {last} at {end}'
figure.trend: 'from {value} at {time} to {last} at {end}'
figure.rate: 'rate a second of {metric}'
figure.in_window: '{things} in the window'
figure.unknown: 'not known now ({names})'
figure.state_since: ' since {time}'
about.owns: '{owner} owns {names}.'
about.relied_on: Through those, {names} also depend(s) on it.
about.before: 'before: {value}'
about.other_changes: 'Other changes:'
about.up: '{name} is up.'
about.down: '{name} is down.'
about.partly_down: '{name} is partly down: {instances}.'
about.unreachable: '{name} does not answer its callers.'
about.maybe_up: Nothing that was read tells whether {name} is up.
about.all_up: 'No component is seen to be down.'
about.highest: '{name}: {figures}.'
about.highest_of: 'Highest of the {count} that report it: {name}, with {figures}.'
about.lowest_of: 'Lowest of the {count} that report it: {name}, with {figures}.'
about.logged_once: '{name} logged at {last}: {line}{notes}'
about.never_logged: 'No line that {name} logged has {words}.'
about.no_errors: '{name} logged no error among its {count} line(s) from {start} to {end}.'
about.down_since: ' That began at {time}.'
about.looping: '{name} keeps restarting.'
about.not_recovered: 'The trouble goes on.'
about.errors_by: '{name} logged {count} error(s), all from these instances: {counts}.'
about.only_on: ' Seen on {instances}.'
about.unusable: '{name} is down or unusable: {reason}.'
about.slowest: ' The slowest took {duration}.'
about.stopped: ' There has been none for {length}.'
about.in_all: '{count} line(s) in all, of these kinds:'
about.trouble: 'There is trouble in {name}: {finding}'
about.first: 'first'
about.last: 'last'
about.unrecorded: 'Something may have changed without a record. {finding}'
about.unanswered_at: 'calls to {places} get no answer'
about.routes_fail: 'At {where}, requests to routes of that name got a 5xx: {routes}.'
about.calls_fail: 'Calls from {caller} to {callee} are in trouble:'
about.calls_fine: 'No trouble is seen in calls from {caller} to {callee}.'
about.after_change: 'After the {kind} of {name} at {time}: {answer}'
about.before_change: 'Before the {kind} of {name} at {time}: {answer}'
about.calls_unclear: 'I cannot tell whether calls from {caller} to {callee} work. One of the two is in trouble:'
about.extent: 'Trouble shows in: {names}.'
timings.line: '{name}: median about {median}, p{percentile} about {high}, slowest {slowest}, over {count} request(s).'
timings.source: 'From the access log of {where}, {start} to {end}.'
requests.all: '{count} request(s) are logged by {where} from {start} to {end}.'
requests.status: '{count} with status {status} ({share}), of the {all} request(s) logged by {where} from {start} to {end}.'
requests.none: 'None with status {status}, of the {all} request(s) logged by {where} from {start} to {end}.'
requests.since: '{share} of requests got {status} since the first did, at {time}. '
requests.fails: 'Failing: {route}.'
requests.partly: 'Failing in part: {route}.'
requests.recovered: 'Failed earlier, and succeeding again: {route}.'
requests.works: 'Succeeding, with no 5xx: {route}.'
requests.refused: 'Answered with 4xx: {route}.'
requests.silent: 'No 5xx, but no request of late: {route}.'
requests.other: 'requests with no known route'
requests.got: 'Statuses: {statuses}.'
requests.failed: '{count} failed, from {first} to {last}.'
requests.succeeded: 'The last success was at {time}.'
requests.source: 'From the access log of {where} ({statuses}).'
requests.of: '{count} of {all} failed'
requests.none_sampled: 'None with status {status} in a sample of the {all} request(s) logged by {where} from {start} to {end}, so there may be a few.'

# An incident's timeline
incident.correlating: Waiting for related alerts.
incident.triaging: 'Alerts: {alerts}. Severity: {severity}.'
incident.collecting: Collecting evidence on {title}.
incident.diagnosing: Weighing the evidence.
incident.unexplained: The alert fires, and nothing that was checked explains it.
incident.unexplained.apart: 'Nothing that was checked explains the alert. A fault with no known link to it was found in {name}: {title}.'
incident.again: Alerts joined or worsened, so it is diagnosed again.
incident.escalated.inconclusive: No cause was found, so a person must look.
incident.escalated.healthy: Nothing wrong shows now, but the alerts may fire again.
incident.escalated.unsure: The confidence is {confidence:.2f}, under {bar}, so a person must judge.
incident.escalated.ended: The fault seems to have ended, so no action is proposed.
incident.escalated.no_action: Rootcall has no action for this, so a person must act.
incident.escalated.spent: The remedy was already tried or turned down, so a person must act.
incident.escalated.unplanned: 'No action could be planned: {why}'
incident.escalated.blocked: '"{what}" did not pass its checks: {why}'
incident.escalated.assistant: 'Suggested: {what}. In assistant mode Rootcall executes nothing.'
incident.escalated.shadow: 'Would have suggested: {what}. In shadow mode nobody is told.'
incident.escalated.expired: Nobody approved "{what}" before it expired.
incident.escalated.refused: 'The actions server did not confirm "{what}": {why}'
incident.escalated.failed: '"{what}" did not finish: {why}'
incident.escalated.unseen: 'Recovery after "{what}" is not confirmed: there is no data on {symptoms}.'
incident.escalated.still_firing: After "{what}" no symptom is measured, but the alerts have not ended. A person must look.
incident.escalated.broken: 'Rootcall itself failed while {state}: {why}'
incident.automatic: Running "{what}" by itself, as a listed low-risk action.
incident.waiting: '"{what}" needs approval.'
incident.unlinked: Nothing shows that the alerts are about this fault.
incident.unanswered: Nobody has approved or rejected "{what}" yet.
incident.approved: '{who} approved "{what}". {reason}'
incident.rejected: '{who} rejected "{what}". {reason}'
incident.verifying: '"{what}" is done. Checking whether it helped.'
incident.no_help: '"{what}" did not help. Still there: {symptoms}.'
incident.reverting: Undoing it.
incident.reverted: It was undone.
incident.not_reverted: 'It could not be undone: {why}'
incident.corrected: '{who} marked the diagnosis wrong. The real cause: {cause}.'
incident.corrected.unknown: Not known yet
incident.corrected.earlier: 'In {id}, {who} marked this same diagnosis wrong. The real cause then: {cause}.'
incident.resolved.person: '{who} resolved it. {reason}'
incident.resolved.early: The alerts ended before a diagnosis began.
incident.resolved.alerts: The alerts have ended.
incident.resolved.verified: 'Recovered after "{what}". The alerts have ended, and so have: {symptoms}.'
incident.resolved.cured: 'Recovered after "{what}". These have ended: {symptoms}.'
incident.resolved.alerts_only: The alerts ended after "{what}". There was no symptom to measure again.
incident.resolved.request: '"{what}" is done. There was no symptom to verify.'
incident.merged: Merged into {id}.
incident.closed: Closed.
incident.closed.unverified: Closed, since its alerts ended long ago. Recovery was never confirmed.
incident.closed.request: Closed, since no alert belongs to it.
incident.news.cause: The diagnosis has changed. {summary}
incident.news.severity: The severity is now {severity}.
incident.news.spread: 'Newly affected ({count}): {names}.'
incident.lesson.blind: 'The {source} source was missed: {reason}'
incident.lesson.no_cause: No cause was found; record the true one as feedback.
incident.lesson.runbook: 'No runbook covers {name}: {title}.'
incident.lesson.probe: No probe measures its impact.
incident.lesson.case: 'Case {id} awaits review: `rootcall cases`.'
incident.lesson.none: No gap in sources or runbooks showed.
incident.someone: Someone
incident.request.asked: '{who} asked: {message}'
incident.request.shadow: 'Nothing was done: Rootcall is in shadow mode.'
incident.request.refused: Nothing was done. {why}
incident.request.known: Nothing was done. "{what}" is already waiting for approval in incident {id}.
incident.request.waiting_approval: Nothing was done yet. "{what}" is waiting for approval in incident {id}.
incident.request.escalated: 'Nothing was done: in assistant mode Rootcall executes nothing. The plan for "{what}" went to a person, as incident {id}.'
incident.stake.money: money
incident.stake.stock: stock
incident.stake.permissions: permissions
incident.stake.user_data: user data
incident.impact.step: Find the probes that measure the impact.
incident.impact.touches: It may touch {what}.
incident.impact.no_probe: 'The exposure is unknown: no probe measures it.'
incident.impact.estimate: '{probe}: {counts}exposure {exposure}.'
incident.impact.range: '{low} to {high} {unit}'
incident.impact.unknown: unknown
incident.impact.sum: 'Each figure is the sum of its column in {probe} (rows: {rows}).'
incident.impact.partial: '{probe} was cut off (rows: {rows}), so each sum is a minimum and the upper bound is unknown.'

# Cards
card.received: Received
card.correlating: Grouping alerts
card.suppressed: Suppressed
card.triaging: Triaging
card.collecting: Collecting evidence
card.diagnosing: Diagnosing
card.risk_decision: Diagnosed
card.automatic_action: Acting automatically
card.waiting_approval: Waiting for approval
card.escalated: Needs a person
card.executing: Acting
card.verifying: Verifying
card.resolved: Resolved
card.learning: Resolved
card.closed: Closed
card.info: info
card.warning: warning
card.critical: critical
card.escalation: Escalated · {title}
card.incident: Incident
card.alert: The alert says
card.alerts: Alerts
card.firing: '{firing} of {alerts} firing, {severity}'
card.diagnosis: Diagnosis
card.plan: Action
card.exposure: Exposure
card.open: Open the incident
card.review: Review and approve
card.handover: '{user} needs a person'
card.someone: Someone
card.handed_over: 'This needs a person. The summary is being sent to {channels}:'
card.about: About {incident}
card.stranger: I do not know who you are. Ask for your id, {sender}, to be added to this channel's users in Rootcall's config.
card.no_report: There is no diagnosis that you may read.
card.interrupted: I was interrupted while answering. Please ask again.
card.ticket_failed: No ticket was opened. Please open one by hand.
card.ticket_unsure: The ticket may not have been opened. It was not sent again, since that could open two. Please check.

# Cards about releases and risks
card.release_unknown: 'Release not judged: {service}'
card.risk: 'New risk: {name}'
card.risk_since: Since {due}.
card.risk_due: At this rate, by {due}.

# Federation
federation.answered: '{answered} of {asked} clusters answered.'
federation.cause_found: 'Cause found: {names}'
federation.inconclusive: 'Inconclusive: {names}'
federation.healthy: 'No incident found: {names}'
federation.unanswered: 'No answer, so their state is unknown: {names}'
federation.not_asked: 'Not asked: {names}'
federation.more: '{names} and {count} more'
federation.alike: 'Alike in several clusters, each on its own evidence: {entity}, {title} ({names})'
federation.no_answer: No answer ({kind})
federation.confidence: '{verdict}, confidence {confidence:.0%}'
federation.asked_as: 'Asked: {question}'
federation.report: 'Report: /reports/{id}'
federation.blind_spot: 'Blind spot: {spot}'
federation.simulated: Its data is simulated.
federation.evidence_left_out: Its evidence is left out for size. Ask fewer clusters to get it.
federation.not_kept: Its report could not be stored here. The service's log has the cause.
federation.model_failed: The model did not finish choosing, so the rules chose the rest. {reason}
federation.listing: Find the clusters that the question concerns
federation.chosen: '{count} of {total} clusters: {names}'
federation.anything: What is wrong?

# Kubernetes' custom resources
kubernetes.custom.failed: "{item} has {state}."
kubernetes.custom.because: "{failure} Behind it, {item} has {state}."
kubernetes.custom.fix: "Look at {suspect}, on which {item} depends."
