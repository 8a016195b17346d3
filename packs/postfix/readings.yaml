readings:
  queued:
    title: {en: mails waiting in the queue, zh: 队列中等待的邮件}
    expr: sum by ($target, queue) (postfix_showq_message_size_bytes_count)
    words: messages deep depth long length size
