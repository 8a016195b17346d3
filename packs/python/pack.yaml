title: Python
kind: runtime

errors:
  memory: {match: [MemoryError, 'was sent SIGKILL! Perhaps out of memory'], fault: writer, cause: out_of_memory}
  threads: {match: "can't start new thread", fault: writer, cause: cannot_fork}
  pool: {match: QueuePool limit, fault: writer, cause: pool_exhausted}
  worker_timeout: {match: 'WORKER TIMEOUT \(pid', fault: writer, cause: worker_timeout}
  start:
    match: ['(?:ModuleNotFound|Import)Error: ', Exception in worker process, Worker failed to boot, Application startup failed]
    fault: writer
    cause: cannot_start
  data:
    match: '(?m:^)KeyError: |TypeError: (?:unsupported operand|can only concatenate)'
    fault: writer
    cause: unexpected_data
  defect:
    match: '(?m:^)(?:Attribute|Index|Name|ZeroDivision|UnboundLocal|Recursion)Error: |TypeError: (?:.NoneType. object|\S+\(\) (?:missing|got|takes))'
    fault: writer
    cause: code_defect

events:
  start: {match: [Starting gunicorn, Started server process, Starting uWSGI, 'celery@\S+ ready'], kind: start}
  stop: {match: ['Shutting down: Master', Finished server process, goodbye to uWSGI, 'worker: (?:Warm|Cold) shutdown'], kind: stop}
  reload: {match: 'Hang up: Master', kind: reload}

causes:
  worker_timeout:
    reported_as: slow_code
    category: application
    echo: slow
    title: {en: its workers hang until gunicorn kills them, zh: 工作进程挂起，直到被 gunicorn 杀死}
    next_step: {en: "`py-spy dump --pid PID` shows where a worker waits.", zh: 用 `py-spy dump --pid PID` 查看工作进程卡在哪里。}
