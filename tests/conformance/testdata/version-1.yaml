# A kept sample of version 1 of the table format. It must always read and pass.
version: 1
topic: sample
cases:
  - name: race
    rule: From the main script, a zero timeout and an immediate run in either order.
    program:
      main:
        - set_timeout: {delay_ms: 0, log: timeout}
        - set_immediate: {log: immediate}
    times_ms: {timeout: 1}
    expect:
      - orders:
          - [immediate, timeout]
          - [timeout, immediate]

  - name: drain
    rule: From Node 11, ticks run between two immediates.
    entry: app/main.cjs
    script: |
      const say = require('../say.cjs');
      setImmediate(() => process.nextTick(say, 'tick'));
      setImmediate(say, 'größer');
      process.exitCode = 3;
    files:
      say.cjs: module.exports = (text) => console.log(text);
    expect:
      - profiles: [node8, node10]
        orders:
          - {lines: [größer, tick], exit_code: 3}
      - profiles: node12..
        orders:
          - {lines: [tick, größer], exit_code: 3}

  - name: jobs
    rule: Pool jobs finish in any order.
    program:
      main:
        - start_io: {log: a}
        - start_io: {log: b}
    expect:
      - profiles: node18..node24
        partial: true
        orders:
          - [b, a]
