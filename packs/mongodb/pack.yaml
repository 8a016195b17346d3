title: MongoDB
kind: database
names: [mongodb, mongo, mongod, mongos]
log_paths: [/var/log/mongodb/*.log]
ports: 27017
recognised_by: mongodb_up
exporter: true
prefixes: mongodb_
clients: [pymongo, 'com\.mongodb', 'Mongo\w*(?:Error|Exception)', mongo-driver, 'ServerSelectionTimeoutError', server selection error]

formats:
  - name: MongoDB
    keys: [t.$date, s, c, ctx, msg]
    fields: {time: t.$date, level: s, message: msg}
    levels: {F: fatal, E: error, W: warn, I: info}

metrics:
  - {metric: mongodb_up, signal: up}

checks:
  connections:
    expr: >-
      max by ($target) (
        sum by ($target, instance) (mongodb_ss_connections{conn_type="current"})
        / sum by ($target, instance) (mongodb_ss_connections{conn_type=~"current|available"})
      )
    unit: ratio
    above: 0.9
    forecast: share
    why: At the limit the exporter is refused too, so the last value seen is just under it.
    says:
      en: It uses {value} of its connections.
      zh: 它已用掉连接数的 {value}。
    cause: connections_exhausted
  queued:
    expr: max by ($target) (mongodb_ss_globalLock_currentQueue{count_type="total"})
    unit: count
    above: 3
    why: Operations queue only while a lock shuts them out.
    says:
      en: "{value} operations wait for a lock."
      zh: 有 {value} 个操作在等待锁。
    cause: lock_contention
  replica_lag:
    expr: max by ($target) (mongodb_mongod_replset_member_replication_lag)
    unit: s
    above: 20
    why: An idle primary writes every ten seconds, so a sound secondary is never further behind than that.
    says:
      en: A secondary is {value} behind.
      zh: 一个从节点落后 {value}。
    cause: replication_lag

errors:
  not_primary: {match: ['NotWritablePrimary', NotPrimaryError, 'not (?:master|primary)(?:,|$| and)', ReplicaSetNoPrimary], cause: no_primary}
  connections: {match: 'connection refused because (?:there are )?too many open connections', cause: connections_exhausted}
  password: {match: ['(?:OperationFailure|MongoServerError): Authentication failed', MongoSecurityException, AuthenticationFailed, 'command \w+ requires authentication'], fault: caller, cause: wrong_credentials}
  validation: {match: Document failed validation, cause: schema_change}
  max_time: {match: [operation exceeded time limit, MaxTimeMSExpired], cause: slow_queries}
  locked: {match: mongod is locked and no writes are allowed, own: true, once: true, until: mongod is now unlocked, cause: lock_contention}
  slow_query: {match: '^Slow query', own: true, cause: slow_queries}

events:
  start: {match: ^Waiting for connections, kind: start}
  stop: {match: ['^Now exiting', mongod shutdown complete], kind: stop}
  schema: {match: '^CMD: dropIndexes', kind: schema}
  failover: {match: [Transition to primary complete, Stepping down from primary], kind: failover}

causes:
  no_primary:
    reported_as: read_only
    caused_by: [instance_crash, process_stopped, frozen]
    shows: [fail]
    title: {en: "it refuses writes: it has no primary, or clients write to a read-only secondary", zh: 拒绝写入：没有主节点，或客户端写入了只读的从节点}
    next_step: {en: "`rs.status()` shows each member's state. Bring a majority back up.", zh: 用 `rs.status()` 查看各成员状态，恢复多数成员。}
  lock_contention:
    title: {en: its operations wait for a lock, zh: 操作在等待锁}
    next_step:
      en: "`db.currentOp()` shows the holder. End it with `db.killOp()`, or a backup's lock with `db.fsyncUnlock()`."
      zh: 用 `db.currentOp()` 找到持锁者；用 `db.killOp()` 结束它，备份锁则用 `db.fsyncUnlock()` 解除。
