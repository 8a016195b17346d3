# What metrics and labels mean. `labels` and `rules` have the same form as in rootcall.yaml, whose own come first.

# Those that name an entity are in schema/config/metrics.py, since alerts are read by them too.
labels:
  peer: [peer_service, peer.service, peer, callee, dependency, upstream, downstream, target_service, remote_service]
  address:
    [server_address, server.address, net_peer_name, client_name, clientName, target, destination, backend, database,
     db_namespace, db_name, db_system_name, db_system]
  part: [container, pool, pool_name, db_client_connection_pool_name, mountpoint, persistentvolumeclaim, parameters]
  statistic: [quantile, statistic, stat, percentile]
  operation:
    [http_route, http.route, route, uri, handler, endpoint_name, operation, span_name, grpc_method, rpc_method, view, path,
     endpoint]
  # A scan finds other such jobs by what their targets serve.
  shared_jobs: [apps, applications, services, microservices, targets, static, file_sd, consul, exporters]

# Series of one instance that differ only in these were scraped twice, or by two Prometheus servers. They never add up.
scrape_labels: [job, service, metrics_path, prometheus, prometheus_replica, __replica__]

# The values of a label that mark a request as the server's failure. The first label that a metric has is used.
failures:
  - labels: [grpc_code, grpc_status, rpc_grpc_status_code]
    values: (?i)2|4|8|13|14|15|unknown|deadline_?exceeded|resource_?exhausted|internal|unavailable|data_?loss
  - labels:
      [http_response_status_code, http.response.status_code, http_status_code, response_code, status_code, http_status,
       code, status, status_class, outcome, result]
    values: (?i)5..|(status_code_|server_)?error|err|fail(ed|ure)?|timeout|exception|unavailable|internal
  - labels: [error_type, error.type]
    values: .+
  - labels: [success]
    values: (?i)false
  - labels: [error, failed]
    values: (?i)true

# Every rule that matches a name applies. A histogram or summary is named without _sum, _count or _bucket.
rules:
  # cAdvisor and kube-state-metrics. Their `service` and `job` name the exporter, so the pod names the workload.
  # Beside plain Docker there is no pod, and the container's name does.
  - metric: container_cpu_usage_seconds_total
    signal: cpu_ratio
    where: &containers container!="POD",container!="",image!=""
    per:
      - kube_pod_container_resource_limits{resource="cpu"}
      - kube_pod_container_resource_limits_cpu_cores
      - container_spec_cpu_quota
    labels: &by_pod {service: [], job: [container_label_com_docker_compose_service, name, service, app], instance: []}
  - {metric: container_cpu_usage_seconds_total, signal: cpu_usage, where: *containers, labels: *by_pod}
  - metric: container_cpu_cfs_throttled_periods_total
    signal: cpu_throttling
    where: *containers
    per: [container_cpu_cfs_periods_total]
    labels: *by_pod
  - metric: container_memory_working_set_bytes
    signal: memory_ratio
    where: *containers
    per:
      - kube_pod_container_resource_limits{resource="memory"}
      - kube_pod_container_resource_limits_memory_bytes
      - container_spec_memory_limit_bytes
    labels: *by_pod
  - {metric: container_memory_working_set_bytes, signal: memory_usage, where: *containers, labels: *by_pod}
  - {metric: container_memory_usage_bytes, signal: memory_usage, where: *containers, labels: *by_pod}
  - {metric: container_network_(receive|transmit)_(errors|packets_dropped)_total, signal: network_errors, labels: *by_pod}
  - {metric: container_network_(receive|transmit)_bytes_total, signal: network_usage, labels: *by_pod}
  - {metric: kube_pod_container_status_restarts_total, signal: restarts, labels: *by_pod}
  - {metric: kube_pod_info, signal: info, labels: *by_pod}
  - metric: kube_pod_container_info
    signal: info
    labels: {service: [], job: [], node: [], instance: [], version: [image]}
  - metric: kube_node_status_condition
    signal: up
    where: condition="Ready",status="true"
    labels: &by_node {service: [], pod: [], job: [], namespace: [], version: [], part: [mountpoint, device]}
  - metric: kubelet_volume_stats_used_bytes
    signal: disk_ratio
    per: [kubelet_volume_stats_capacity_bytes]
    kind: other
    labels: {service: [persistentvolumeclaim], pod: [], job: [], instance: []}

  # node_exporter. CPU is busy time over all time, which late samples cannot distort as they do 1 - idle.
  - metric: node_cpu_seconds_total
    signal: cpu_ratio
    where: mode!~"idle|iowait"
    per: [node_cpu_seconds_total]
    labels: *by_node
  - metric: node_memory_MemAvailable_bytes
    signal: memory_ratio
    per: [node_memory_MemTotal_bytes]
    invert: true
    labels: *by_node
  - metric: node_filesystem_avail_bytes
    signal: disk_ratio
    where: fstype!~"tmpfs|overlay|squashfs|ramfs"
    per: [node_filesystem_size_bytes]
    invert: true
    labels: *by_node
  - {metric: node_disk_io_time_seconds_total, signal: disk_ratio, labels: *by_node}
  - metric: node_network_(receive|transmit)_(errs|drop)_total|node_netstat_Tcp_RetransSegs
    signal: network_errors
    counter: true
    labels: &whole_node {service: [], pod: [], job: [], namespace: [], version: [], part: []}
  - {metric: node_network_(receive|transmit)_bytes_total, signal: network_usage, labels: *whole_node}
  - {metric: node_disk_(read|written)_bytes_total, signal: disk_io, labels: *whole_node}

  # Istio reports each request twice, from both ends.
  - metric: istio_requests_total
    signal: traffic
    where: reporter!="source"
    labels: &istio_server
      service: [destination_workload, destination_service_name]
      namespace: [destination_workload_namespace]
      version: [destination_version]
      job: []
      part: []
  - {metric: istio_request_duration_milliseconds, signal: latency, where: reporter!="source", labels: *istio_server}
  - metric: istio_requests_total
    signal: traffic
    where: reporter="source"
    client: true
    labels: &istio_client
      service: [source_workload]
      namespace: [source_workload_namespace]
      version: [source_version]
      peer: [destination_workload, destination_service_name]
      peer_namespace: [destination_workload_namespace]
      job: []
      part: []
  - metric: istio_request_duration_milliseconds
    signal: latency
    where: reporter="source"
    client: true
    labels: *istio_client

  # OpenTelemetry. Its http_server_, http_client_, rpc_ and db_client_ durations are told by their words.
  - {metric: (traces_)?(span_?metrics_)?calls_total, signal: traffic, where: &served 'span_kind!~".*(CLIENT|PRODUCER|INTERNAL)"'}
  - {metric: traces_span_?metrics_(latency|duration_(milli)?seconds), signal: latency, where: *served}
  - metric: traces_service_graph_request_total
    signal: traffic
    labels: &service_graph {service: [client], peer: [server], pod: [], job: [], instance: [], namespace: []}
  - {metric: traces_service_graph_request_client_seconds, signal: latency, labels: *service_graph}
  - metric: traces_service_graph_request_failed_total
    signal: error_ratio
    per: [traces_service_graph_request_total]
    labels: *service_graph
  - metric: db_client_connections?_(count|usage)
    signal: pool_ratio
    where: state!="idle",db_client_connection_state!="idle"
    per: [db_client_connection_max, db_client_connections_max]
  - {metric: jvm_cpu_recent_utilization(_ratio)?, signal: cpu_ratio}
  - {metric: target_info, signal: info}

  # Micrometer and the Prometheus client libraries.
  - {metric: hikaricp_connections_active, signal: pool_ratio, per: [hikaricp_connections_max]}
  - {metric: hikaricp_connections_pending, signal: pool_waiting}
  - {metric: hikaricp_connections_timeout_total, signal: pool_timeouts}
  - {metric: tomcat_threads_busy_threads, signal: pool_ratio, per: [tomcat_threads_config_max_threads]}
  - {metric: go_sql_in_use_connections, signal: pool_ratio, per: [go_sql_max_open_connections]}
  - {metric: process_cpu_usage, signal: cpu_ratio, scale: 1}
  - {metric: process_cpu_seconds_total, signal: cpu_usage}
  - {metric: process_resident_memory_bytes, signal: memory_usage}
  - {metric: process_start_time_seconds, signal: restarts}
  - {metric: jvm_gc_live_data_size_bytes, signal: memory_ratio, per: [jvm_gc_max_data_size_bytes]}
  - {metric: jvm_gc_live_data_size_bytes, signal: memory_usage}
  - metric: jvm_memory_(used_bytes|bytes_used)
    signal: memory_usage
    where: area!="nonheap",jvm_memory_type!="non_heap"
    labels: {part: []}
  - {metric: grpc_(server|client)_handled_total, signal: traffic}

  # Zabbix agent keys, with dots as underscores the unit appended, and what stood in brackets as `parameters`.
  - {metric: system_cpu_util(_percent)?, signal: cpu_ratio, where: parameters="", scale: 0.01}
  - {metric: system_cpu_util(_percent)?, signal: cpu_ratio, where: 'parameters=~"(all)?,idle(,.*)?"', scale: 0.01, invert: true}
  - {metric: vm_memory_util(ization)?(_percent)?, signal: memory_ratio, scale: 0.01}
  - {metric: vm_memory_size(_percent)?, signal: memory_ratio, where: parameters="pavailable", scale: 0.01, invert: true}
  - metric: vfs_fs_(dependent_)?(size|inode)(_percent)?
    signal: disk_ratio
    where: parameters=~".*,pused"
    scale: 0.01
  - {metric: agent_ping|icmpping|net_tcp_service, signal: up}
  - {metric: icmppingloss(_percent)?, signal: network_errors}
  - {metric: net_if_(in|out), signal: network_errors, where: 'parameters=~".*,(errors|dropped)"', scale: 1}

# Limits that are not in the unit of what they limit. A CFS quota is microseconds per 100 ms.
limit_scales: {container_spec_cpu_quota: 0.00001}

# Left out where the second name exists. cAdvisor's usage counts page cache, which the kernel frees on demand.
superseded: {container_memory_usage_bytes: container_memory_working_set_bytes}

# With no rule, these are left out: runtimes' and exporters' own workings, settings, moments and identifiers, and the
# rest of the families above.
ignored: >-
  (go|python|nodejs|dotnet|jvm|promhttp|prometheus|alertmanager|scrape|net_conntrack|otelcol|thanos|cortex|apiserver|etcd
  |workqueue|rest_client|kube|kubelet|kubeproxy|cadvisor|pilot|hikaricp|jdbc|tomcat|logback|traces|zabbix|vfs)_.*
  |vm_(?!cpu|mem|disk).* |grpc_(server|client)_(started|msg)_.* |envoy_(server|listener|cluster_manager)_.*
  |istio_(agent|build|tcp|(request|response)_(bytes|messages)).* |process_(virtual|max|open|runtime|files|heap|pressure|cpu_(user|system))_.*
  |\w+_(request|response)_size_bytes.*
  |container_(cpu_(cfs|system|user|load)|spec|fs|blkio|tasks|last|memory_(cache|rss|swap|fail|mapped|max|kernel)).*
  |node_(memory_[A-Z]|netstat|sockstat|vmstat|scrape|timex|filesystem|cpu_(guest|scaling|frequency)|schedstat|softnet
  |nf_|hwmon|exporter|xfs|os_|uname|dmi|time_|boot|entropy|selinux|textfile|pressure_cpu|(disk|network)_(info|\w+_(total|id|type)$)
  |network_(up|carrier|mtu|speed|dormant|flags|iface|net_dev|transmit_queue)).*
  |\w+_(settings|global_variables|config)_.* |.*exporter_(?!(build_)?info$).* |.*_scrapes?(_.*)?
  |.*_(id|pid|hash|epoch|unixtime|expiry|stats_reset|stats_reset_total|uptime_in_seconds|uptime_seconds_total)
  |machine_.* |ALERTS.* |.*_(created|timestamp|timestamp_seconds|start_time_seconds|uptime|uptime_seconds|seconds_max)

# Then the name's words decide. The first entry all of whose patterns are among the words applies.
words:
  - {has: [info], signal: info}
  - {has: ['dlq|dlx|dlt|deadletters?|dead letters?|poison'], signal: dead_letters}
  - {has: ['restarts?'], signal: restarts}
  # These sound like trouble and are a record of the past, a ratio of two sizes, or a server's routine.
  - has: ['last|latest|peak|max used|frag\w*|defrag|allocator|page faults?|repl(ication)? backlog|buffer pool|slow\w*']
    signal: other
  - {has: ['keyspace|key|blks|buffer|disk|flush', 'hits?|miss(es)?|requests?'], signal: other}
  - {has: ['cpu', 'throttl\w*'], signal: cpu_throttling}
  - {has: ['cpu', &share 'ratio|percent|percentage|pct|utili[sz]ation|util|saturation|fraction'], signal: cpu_ratio}
  - {has: ['cpu', 'requests?|requested|count|shares|credits?'], signal: ignore}
  - {has: ['cpu'], signal: cpu_usage}
  - {has: [&memory 'memory|mem|heap|rss|ram|working set', *share], signal: memory_ratio}
  - {has: [*memory, &spare 'free|avail|available|idle|requests?|requested|cached?|committed'], signal: other}
  - {has: [*memory], signal: memory_usage}
  - {has: ['disk|filesystem|fs|volume|storage|inodes?', *share], signal: disk_ratio}
  - {has: ['disk|ebs', 'read|reads|write|writes|written', 'bytes|kb|mb'], signal: disk_io}
  - {has: [&pool 'pool|connections?|conns?|threads?|workers?', 'pending|waiting|waiters|queued'], signal: pool_waiting}
  - {has: ['pool', 'timeouts?|exhausted|rejected'], signal: pool_timeouts}
  - {has: [*pool, *share], signal: pool_ratio}
  - {has: [*pool, 'active|used|busy|in use|inuse|checked out|acquired'], signal: pool_ratio}
  - {has: [&queue 'queue|lag|backlog|unacked|oldest message', 'seconds|ms|milliseconds|age'], signal: queue_age}
  - {has: ['lag|backlog|unacked|messages visible'], signal: queue_depth}
  - {has: ['jobs|tasks|messages|items', 'ready|waiting|pending|queued|enqueued'], signal: queue_depth}
  - {has: [*queue, 'depth|size|length|len|messages|pending|ready|waiting'], signal: queue_depth}
  - {has: ['retrans\w*|packet loss'], signal: network_errors}
  - {has: [&network 'network|net|tcp|packets?|rx|tx', 'errors?|errs|drops?|dropped|loss|lost'], signal: network_errors}
  - {has: [*network, 'bytes|packets?|bits|receive|transmit|in|out'], signal: network_usage}
  - {has: ['gc|garbage|cron|batch|scrape|startup|compaction|backup|ttl|bytes|size|cache|4xx'], signal: other}
  - {has: ['availability|success rate'], signal: error_ratio, invert: true}
  - {has: ['success|successful|ok', *share], signal: error_ratio, invert: true}
  - {has: [&failure 'errors?|errs?|fail|failed|failures?|faults?|5xx|exceptions?|timeouts', *share], signal: error_ratio}
  - {has: ['(error|failure|fault) rate'], signal: error_ratio}
  - {has: [*failure], signal: error_rate}
  - {has: ['latency|latencies|duration|elapsed|rt|rtt|ttfb|took|delay|time taken|(response|resp|processing|request|query|service|exec|execution) times?'], signal: latency}
  - {has: [&request 'requests?|reqs?|calls?|rpcs?|query|queries|responses?|resp|invocations?|transactions?|http', 'seconds|ms|millis|milliseconds'], signal: latency}
  - {has: ['active|inflight|flight|progress|concurrent|pending|rejected|dropped|aborted'], signal: other}
  - {has: ['requests?|reqs?|calls|rpcs|queries|responses|invocations|transactions|hits|qps|rps|tps|rpm|throughput|traffic'], signal: traffic}
  - {has: ['up$|healthy|alive'], signal: up}

# A name is taken for use of CPU, memory, disk or a pool only if, from its first telling word on, it has no word but
# these. `mem_used_pct` is use of memory; `mem_clients_normal` could be anything.
plain: >-
  use|used|usage|in|of|per|total|current|cur|sum|avg|average|mean|max|maximum|p\d+|rate\w*|irate|seconds?|time|count
  |num|number|limits?|capacity|quota|size|space|bytes?|[kmg]i?b?|(kilo|mega|giga)bytes|(milli|nano|m)?cores?|user|sys
  |system|working|set|resident|free|avail|available|idle|busy|checked|out|value|gauge|db|requests?|threads?|\d+[smh]

vocabulary:
  client: client|outbound|outgoing|egress|upstream|downstream|dependency|external
  database: db|database|sql|jdbc|postgres|postgresql|mysql|mongo|mongodb
  machine: ^(node|host|server hardware)
  limit: limits?|max|maximum|capacity|quota|pool size|total (bytes|[kmg]i?b)
  spare: free|avail|available|idle
  per_second: per second|per sec|qps|rps|tps|rate\w*|irate
  dead_letters: dlq|dlx|dlt|dead ?letters?|dead|poison

# By the words of a name: what to multiply by.
scales:
  s: {nanoseconds|ns: 1.0e-9, microseconds|us|usecs?|micros: 1.0e-6, milliseconds|ms|millis|msec: 0.001, seconds|secs?|s: 1}
  bytes: {bytes: 1, kb|kib|kilobytes: 1024, mb|mib|megabytes: 1048576, gb|gib|gigabytes: 1073741824}
  cores: {nanocores: 1.0e-9, millicores|mcores: 0.001, cores|seconds: 1}
  ratio: {percent|percentage|pct: 0.01, ratio|fraction|seconds: 1}
