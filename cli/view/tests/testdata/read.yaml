version: 1
main:
  - set_timeout: {delay_ms: 50, log: too slow, handle: deadline}
  - start_io: {latency_ms: 3, callback: read}
callbacks:
  - label: read
    operations:
      - cancel: deadline
      - set_immediate: {log: check}
