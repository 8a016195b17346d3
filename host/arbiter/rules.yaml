# How the arbiter reads each kind of finding.
#   cause    what the finding suggests, unless the server named a cause itself
#   weight   how often such a finding, when beyond doubt, marks the origin of an incident and not a victim or a bystander
#   shows    how it reaches callers: as slowness, as failure, or as either
#   echo     it also appears in a healthy entity whose dependency is slow or fails
#   only_of  the only findings below that can make it an echo, where its server has already weighed the others
#   symptom  users of the entity suffer
#   aspect   what a scan measures to find it; where that is normal, a model may not assert the cause

# A limit that is reached is a mechanism, not only a correlation.
cpu_saturation: {cause: cpu_saturation, weight: 0.95, shows: [slow, fail], aspect: cpu}
memory_saturation: {cause: memory_exhaustion, weight: 0.85, shows: [slow, fail], aspect: memory}
disk_saturation: {cause: disk_saturation, weight: 0.9, shows: [slow, fail], aspect: disk}
network_errors: {cause: packet_loss, weight: 0.8, shows: [slow, fail], aspect: network}
memory_growth: {cause: memory_leak, weight: 0.7, shows: [slow, fail], aspect: memory}
instance_down: {cause: instance_crash, weight: 0.8, shows: [slow, fail], symptom: true}
restarts: {cause: instance_crash, weight: 0.65, shows: [slow, fail]}
fault: {cause: unexplained_anomaly, weight: 0.85, shows: [slow, fail]}
caller_fault: {cause: unexplained_anomaly, weight: 0.1}
object_fault: {cause: unexplained_anomaly, weight: 1.0, shows: [slow, fail], symptom: true}

# Pools fill and queues grow whenever something behind them is slow.
pool_exhaustion: {cause: pool_exhaustion, weight: 0.9, shows: [slow, fail], echo: slow, aspect: pool}
queue_lag: {cause: queue_backlog, weight: 0.7, shows: [slow], symptom: true, aspect: queue}

# Traces show where in a request the time or the error arose.
error_origin: {cause: application_error, weight: 0.9, shows: [fail], symptom: true}
call_delay: {cause: network_delay, weight: 0.95, shows: [slow], symptom: true, aspect: call_delay}
serial_calls: {cause: serial_calls, weight: 0.9, shows: [slow], symptom: true}
own_time_up: {cause: slow_code, weight: 0.7, shows: [slow], symptom: true, aspect: own_time}
flow_change:
  {cause: logic_error, weight: 0.9, shows: [fail], symptom: true,
   echo: fail, only_of: [error_origin, dependency_errors, instance_down, object_fault]}

# These two blame the peer.
dependency_slow: {cause: slow_service, weight: 0.85, shows: [slow], echo: slow, symptom: true}
dependency_errors: {cause: failing_service, weight: 0.85, shows: [fail], echo: fail, symptom: true}

# Every caller on the way up shows these, so they mark an origin only where nothing below explains them.
error_logs: {cause: application_error, weight: 0.7, shows: [fail], echo: fail, symptom: true}
errors_up: {cause: failing_service, weight: 0.7, shows: [fail], echo: fail, symptom: true, aspect: errors}
latency_up: {cause: slow_service, weight: 0.65, shows: [slow], echo: slow, symptom: true, aspect: latency}

# It says where the trouble is when no metric's meaning is known. The server weakens it where requests show no harm.
broad_shift: {cause: broad_shift, weight: 0.8, shows: [slow, fail], echo: slow, symptom: true}

# Common in healthy systems: they support a suspect, and never make one.
usage_up: {cause: resource_pressure, weight: 0.35, shows: [slow]}
alert_firing: {cause: unexplained_anomaly, weight: 0.25, echo: fail, symptom: true}
metric_shift: {cause: unexplained_anomaly, weight: 0.2}
traffic_down: {cause: unexplained_anomaly, weight: 0.15}
traffic_up: {cause: traffic_surge, weight: 0.15}
log_new: {cause: unexplained_anomaly, weight: 0.15}
log_surge: {cause: unexplained_anomaly, weight: 0.1}
log_gone: {cause: unexplained_anomaly, weight: 0.1}
