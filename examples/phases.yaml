# One callback in each phase: tickwise run examples/phases.yaml --trace
version: 1
main:
  - set_timeout: {delay_ms: 10, log: timer}
  - start_io: {kind: read_file, latency_ms: 3, callback: read}
  - start_io: {kind: pending, log: deferred write}
  - queue_microtask: {log: promise}
  - next_tick: {log: tick}
  - log: script ends
callbacks:
  - label: read
    operations:
      - log: file read
      - close_handle: {log: closed}
      - set_immediate: {log: immediate}
