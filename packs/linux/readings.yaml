readings:
  cpu:
    title: {en: CPU in use, zh: CPU 使用率}
    expr: 1 - avg by ($target) (rate(node_cpu_seconds_total{mode="idle"}[$range]))
    unit: ratio
    words: busy
  cores:
    title: {en: CPU cores, zh: CPU 核数}
    expr: count by ($target) (node_cpu_seconds_total{mode="idle"})
  load:
    title: {en: load average (1 minute), zh: 1 分钟平均负载}
    expr: max by ($target) (node_load1)
  load5:
    title: {en: load average (5 minutes), zh: 5 分钟平均负载}
    expr: max by ($target) (node_load5)
  load15:
    title: {en: load average (15 minutes), zh: 15 分钟平均负载}
    expr: max by ($target) (node_load15)
  memory:
    title: {en: share of memory in use, zh: 内存使用率}
    expr: 1 - max by ($target) (node_memory_MemAvailable_bytes) / max by ($target) (node_memory_MemTotal_bytes)
    unit: ratio
  memory_free:
    title: {en: available memory, zh: 可用内存}
    expr: max by ($target) (node_memory_MemAvailable_bytes)
    unit: bytes
  memory_size:
    title: {en: memory installed, zh: 内存总量}
    expr: max by ($target) (node_memory_MemTotal_bytes)
    unit: bytes
    words: size limit
  disk:
    title: {en: share of disk in use, zh: 磁盘使用率}
    expr: max by ($target, mountpoint) (1 - node_filesystem_avail_bytes / (node_filesystem_size_bytes > 0))
    unit: ratio
    words: space fullest filling
  disk_free:
    title: {en: free disk space, zh: 剩余磁盘空间}
    expr: max by ($target, mountpoint) (node_filesystem_avail_bytes)
    unit: bytes
    words: room
  disk_size:
    title: {en: size of the disk, zh: 磁盘大小}
    expr: max by ($target, mountpoint) (node_filesystem_size_bytes)
    unit: bytes
    words: limit
  booted:
    title: {en: boot time, zh: 启动时间}
    expr: max by ($target) (node_boot_time_seconds)
    unit: time
    needs: uptime boot reboot restart running up since start
    words: uptime reboot long running up since started start
  process_memory:
    title: {en: resident memory, zh: 常驻内存}
    expr: sum by ($target, groupname) (namedprocess_namegroup_memory_bytes{memtype="resident"})
    unit: bytes
    words: process
  process_cpu:
    title: {en: CPU in use, zh: CPU 用量}
    expr: sum by ($target, groupname) (rate(namedprocess_namegroup_cpu_seconds_total[$range]))
    unit: cores
    words: process
  processes:
    title: {en: processes, zh: 进程数}
    expr: sum by ($target, groupname) (namedprocess_namegroup_num_procs)
    words: running
  inodes:
    title: {en: free inodes, zh: 剩余 inode}
    expr: max by ($target, mountpoint) (node_filesystem_files_free)
  received:
    title: {en: network bytes received a second, zh: 每秒接收的网络字节}
    expr: sum by ($target, device) (rate(node_network_receive_bytes_total[$range]))
    unit: bytes
    needs: network bytes traffic bandwidth
    words: traffic incoming inbound bandwidth
  sent:
    title: {en: network bytes sent a second, zh: 每秒发送的网络字节}
    expr: sum by ($target, device) (rate(node_network_transmit_bytes_total[$range]))
    unit: bytes
    needs: network bytes traffic bandwidth
    words: traffic outgoing outbound transmit bandwidth
