# The constants that reference/limits.md shows. Each has what it limits and, after =>, what happens past it.
Requests:
  policy.http_middleware.MAX_NESTING: Levels of nesting => Refused
  policy.tool.MAX_ARGUMENT_CHARS: Characters of an argument => Refused
  host.loop.MAX_QUESTION_CHARS: Characters of a question or message => Refused
  service.chat.router.ROUTED_CHARS: Characters that decide a message's route
  policy.throttle.REQUESTS_PER_CALL: MCP requests of any kind, as a multiple of `calls_per_minute`, unless the caller acts for others => 429
  policy.throttle.MAX_STREAMS: SSE streams of a server process => 429
  service.api.streaming.MAX_STREAMS: A caller's streams on one worker, a front's included => 429
  service.api.forms.MAX_PAGE: "`limit` of a list"
  service.api.incident_views.MAX_ALERTS: Alerts shown with an incident
  service.api.incident_views.MAX_ENTRIES: Timeline entries in a reply => Ask with `after`
  service.api.codes.MAX_RUNNING: "`POST /codes` at once => 429"
  releases.check.MAX_RELEASES: Releases judged in one check => The older ones are `unknown`
  releases.check.MAX_WAIT: "`--wait` => Refused"
Files:
  files.archives.MAX_MEMBERS: Files in an archive => Refused
  files.archives.MAX_UNPACKED_BYTES: An archive, unpacked => Refused
  files.structured.MAX_DOCUMENT_BYTES: A YAML or JSON document => Refused
  files.text.MAX_FILE_BYTES: A table, or a Kubernetes dump in UTF-8 JSON => Refused
  servers.kit.recording._WHOLE_BYTES: Files of metrics or traces that are kept whole => Only the window of `case.json` is kept, with the 8 days (metrics) or the hour (traces) before it
  cli.codes.rows.MAX_ROWS: Rows in a batch of error codes => Refused
Metrics:
  servers.metrics.collect.SERIES_PER_QUERY: Series in one reply of a scan => Read per service, or in up to 7 parts. A scan of one `service` shows its instances
  servers.metrics.fetch.SERIES_PER_SCAN: Series in a scan => The least telling are left out; `partial`
  servers.metrics.inventory.MAX_MEASURES: Measures in a scan => The same
  servers.metrics.inventory.MAX_UNKNOWN: Metrics of unknown meaning; three times as many with `service` => The first by name are read
  servers.metrics.fetch._FAILURES_TO_STOP: Failed requests in a scan => It stops asking; `partial`
  servers.metrics.promql.MAX_OPERATORS: Operators in a query => Refused
  servers.metrics.query.MAX_SELECTORS: Selectors in a query => Refused
  servers.metrics.promql.MAX_SUBQUERY_POINTS: Points of a subquery => Refused
  servers.metrics.query.MAX_SERIES_LISTED: Series in a query's answer => The rest are counted
  servers.metrics.table._MOST_READ: Metrics behind one measure of `tabulate_metrics`
  servers.metrics.backends.recording.MAX_SAMPLES: Samples held from files => `partial`
  servers.metrics.record.SERIES_PER_METRIC: Series of one metric that `record` saves
  servers.metrics.record.SERIES_IN_ALL: Series that `record` saves, first those that a scan reads
Logs:
  servers.logs.backends.files.MAX_FILES: Files => `partial`
  servers.logs.backends.files.MAX_LINES: Lines held from files => `partial`
  servers.logs.backends.files.MAX_CHARACTERS: Characters held from files, which take about 700 MB => `partial`
  servers.logs.backends.files.WHOLE_BYTES: A recording's logs whose baseline is all earlier data => The usual baseline
  servers.logs.backends.paging.PAGE_LINES: Lines in a page from a store
  servers.logs.backends.elastic_query._MAX_SEARCHED_FIELDS: Fields that `text` searches in Elasticsearch
  servers.logs.server.MAX_LINES: Lines that a search pages through
  servers.logs.results.MESSAGE_CHARS: Characters of a message => Both ends are kept
  servers.logs.results.MAX_SAMPLES: Samples of a template
Traces:
  servers.traces.backends.recording.MAX_SPANS: Spans held in memory from files => `partial`
  servers.traces.server.MOST_LISTED: Traces that a search lists
  servers.traces.backends.session.MOST_QUERIES: Searches in one step of a scan
  servers.traces.backends.session._FAILING: Extra failing traces, from the window and from the baseline; per service in Jaeger
  servers.traces.results._EXCEPTION_PIECE: Characters of an exception => It goes on in `continued`
  servers.traces.results._ATTRIBUTES: Attributes shown of a span => The first by name
  servers.traces.results._ATTRIBUTE_LENGTH: Characters of an attribute => Cut
Kubernetes:
  servers.kubernetes.backends.live.MAX_OBJECTS: Objects of a kind
  servers.kubernetes.scan.MAX_LOGS: Pod logs in a scan => Failing containers come first
  servers.kubernetes.scan.LOG_TAIL: Last lines of each
  servers.kubernetes.scan.LOG_SECONDS: Seconds that a scan waits for them
  servers.kubernetes.server.SEARCHED_LINES: Last lines that `get_pod_logs` filters => Errors are kept first
Code:
  servers.code.limits.MAX_FILE_BYTES: A file => Not searched, with a warning
  servers.code.limits.MAX_OPEN_BRACKETS: Brackets open at once => The rest of the file is searched, but has no functions
  servers.code.limits.MAX_OPEN_ANGLES: "`<` open in one Java statement => The same"
  servers.code.limits.MAX_FILES: Files of a repository, after `folder` and `exclude` => `too_large`
  servers.code.limits.MAX_REPOSITORY_BYTES: Their size => `too_large`
  servers.code.limits.MAX_HITS: Hits of a search => `partial`
  servers.code.symbols.MAX_SYMBOLS: Symbols of a search => `partial`
  servers.code.view.MAX_CALLERS: Callers => `partial`
  servers.code.codes.trail.MAX_NAMES: Names for one error code => `partial`
  servers.code.symbols.MAX_SOURCE_LINES: Lines of a function => `truncated`; ask for a line further on
  servers.code.calls.MAX_CALLEES: Callees of a function => `truncated`
  servers.code.view.MAX_BLAMED_LINES: Lines in one blame
Knowledge and probes:
  servers.runbooks.formats.MAX_TEXT_BYTES: Text of a document => Skipped
  servers.runbooks.formats.MAX_FILE_BYTES: A PDF or Word file => Skipped
  servers.runbooks.bases.MAX_FILES: Files of a knowledge base
  servers.runbooks.export.MAX_RECORDED: Runbooks that `record` saves, of those with no `access`
  schema.playbook.MAX_CHECKS: Checks of a playbook => Refused
  host.knowledge.playbooks.MAX_PROBES_PER_CHECK: Probes that one check runs
  service.incidents.impact.MAX_PROBES: Probes in an impact assessment
  servers.probes.table.MAX_RESULT_BYTES: A probe's rows
Alerts, actions and notifications:
  service.alerts.payloads.MAX_ITEMS: Alerts or changes in a request => 413
  service.alerts.payloads.MAX_LABELS: Labels of an alert => Rejected
  service.alerts.reading.NAME_CHARS: Characters of a label => Cut
  service.alerts.reading.TEXT_CHARS: Characters of an annotation => Cut
  service.alerts.briefing.LONGEST: A diagnosis's window, after the first alert
  service.alerts.topology.WAIT_SECONDS: Seconds that grouping waits for the topology => The last known one is used
  servers.actions.drivers.base.MAX_BATCHES: Batches of an action => Refused
  servers.actions.ledger.KEPT: Age of a plan in the ledger => Deleted
  service.notify.channels.slack.PER_MINUTE: Slack messages a minute => They wait
  service.notify.channels.dingtalk.PER_MINUTE: DingTalk messages a minute => They wait
  service.notify.channels.wecom.PER_MINUTE: WeCom messages a minute => They wait
  service.notify.channels.feishu.PER_MINUTE: Feishu messages a minute => They wait
  service.notify.channels.webhook.PER_MINUTE: Webhook requests a minute => They wait
  service.notify.channels.slack._SECTION_CHARS: Characters in a section of a Slack card => Cut
  service.notify.channels.dingtalk._TEXT_BYTES: Bytes of text in a DingTalk card => Cut
  service.notify.channels.wecom._TEXT_BYTES: Bytes of text in a WeCom card => Cut
  service.notify.channels.feishu._TEXT_BYTES: Bytes of text in a Feishu card => Cut
  service.notify.questions.MAX_WAITING: Questions waiting in a channel, which are answered one at a time => 429
Releases in the incident service:
  service.api.checks.MAX_WAIT: The `wait` of a check over HTTP => 413
  service.releases.watcher.MAX_WATCHED: Releases that one worker watches at once => They wait
  service.releases.senders.LONGEST_ROLLOUT: From a deployment's start to its success => It counts as begun this long before
  service.releases.risks.FORGET_AFTER: Absence after which a risk is new again
Other:
  servers.kit.thirdparty.upstream._MAX_CONCURRENCY: Calls at once to a third party's program
  servers.kit.thirdparty.upstream._MAX_REPLY_BYTES: Its reply, measured once it has been read => Refused
  servers.kit.thirdparty.upstream._SHARE_OF_TIMEOUT: Its share of `call_timeout` => It is started again
  servers.kit.thirdparty.program._LOGGED_CHARS: Last characters of its stderr that are logged, redacted, once it has ended
  service.federation.fanout._EVIDENCE_BYTES: Evidence of a federated lookup => Left out, with a note
  providers.tools.MAX_TURNS: A model's turns with tools
  report.graph.MAX_NODES: Services in a report's graph => Those nearest the suspects
  service.chat.lookups.answer.MOST_ROWS: Rows in a chat's table
  triage.search.MAX_CODE_CALLS: Calls that read source for one error code
  triage.runtime.MAX_LINES: Log lines for one error code => Errors come first
