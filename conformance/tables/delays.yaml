version: 1
topic: delays
cases:
  - name: below-one-becomes-one
    rule: Delays below 1 become 1, so these share a list and keep their order.
    program:
      main:
        - set_timeout: {log: one, delay_ms: 1}
        - set_timeout: {log: half, delay_ms: 0.5}
        - set_timeout: {log: zero}
        - set_timeout: {log: negative, delay_ms: -10}
    expect:
      - profiles: node8..
        orders:
          - [one, half, zero, negative]

  - name: overflow-becomes-one
    rule: A delay above 2147483647 becomes 1.
    program:
      main:
        - set_timeout: {log: before, delay_ms: 1}
        - set_timeout: {log: overflow, delay_ms: 2147483648}
        - set_timeout: {log: after, delay_ms: 1}
    times_ms: {overflow: 1}
    expect:
      - profiles: node8..
        orders:
          - [before, overflow, after]

  - name: zero-is-not-before-one
    rule: A zero timeout does not overtake an earlier 1 ms timeout.
    program:
      main:
        - set_timeout: {log: one, delay_ms: 1}
        - set_timeout: {log: zero}
    expect:
      - profiles: node8..
        orders:
          - [one, zero]

  - name: fraction-shares-the-list
    rule: From Node 11, 2.9 is cut to 2 and cannot be overtaken by a later 2.
    program:
      main:
        - set_timeout: {log: 2.9, delay_ms: 2.9}
        - set_timeout: {log: 2, delay_ms: 2}
    expect:
      - profiles: node8..node10
        orders:
          - [2, 2.9]
          - [2.9, 2]
      - profiles: node12..
        orders:
          - [2.9, 2]

  - name: zero-interval-becomes-one
    rule: An interval of 0 runs once a turn, like one of 1 ms.
    program:
      main:
        - set_interval: {callback: interval, handle: i}
      callbacks:
        - label: interval
          operations:
            - log: interval
            - set_immediate: {log: immediate}
            - cancel: i
              first_run: 2
    expect:
      - profiles: node8
        orders:
          - [interval, immediate, interval, immediate]
          - [interval, interval, immediate, immediate]
      - profiles: node10..
        orders:
          - [interval, immediate, interval, immediate]

  - name: fraction-is-truncated
    rule: 1.9 and 1 share one list when fractions are cut off; otherwise each has its own.
    script: |
      function spin(ms) {
        const end = Date.now() + ms;
        while (Date.now() < end);
      }
      setTimeout(() => console.log('a 1.9'), 1.9);
      setTimeout(() => console.log('b 1'), 1);
      setTimeout(() => console.log('c 1.9'), 1.9);
      spin(5);
    expect:
      - profiles: node8..node10
        orders:
          - [a 1.9, c 1.9, b 1]
      - profiles: node12..
        orders:
          - [a 1.9, b 1, c 1.9]

  - name: invalid-becomes-one
    rule: Every delay outside 1..2^31-1 joins the 1 ms list, so these fire in call order.
    script: |
      for (const delay of [1, 2 ** 31, NaN, -5, Infinity, 0, undefined, null, 'soon', 0.5, '1']) {
        setTimeout(() => console.log(String(delay)), delay);
      }
      setTimeout(() => console.log('string 20'), '20');
    expect:
      - profiles: node8..node10
        orders:
          - [1, 2147483648, NaN, -5, Infinity, 0, undefined, "null", soon, 0.5, 1, string 20]
          - [1, string 20, 2147483648, NaN, -5, Infinity, 0, undefined, "null", soon, 0.5, 1]
          - [1, 2147483648, string 20, NaN, -5, Infinity, 0, undefined, "null", soon, 0.5, 1]
          - [1, 2147483648, NaN, string 20, -5, Infinity, 0, undefined, "null", soon, 0.5, 1]
          - [1, 2147483648, NaN, -5, string 20, Infinity, 0, undefined, "null", soon, 0.5, 1]
          - [1, 2147483648, NaN, -5, Infinity, string 20, 0, undefined, "null", soon, 0.5, 1]
          - [1, 2147483648, NaN, -5, Infinity, 0, string 20, undefined, "null", soon, 0.5, 1]
          - [1, 2147483648, NaN, -5, Infinity, 0, undefined, string 20, "null", soon, 0.5, 1]
          - [1, 2147483648, NaN, -5, Infinity, 0, undefined, "null", string 20, soon, 0.5, 1]
          - [1, 2147483648, NaN, -5, Infinity, 0, undefined, "null", soon, string 20, 0.5, 1]
          - [1, 2147483648, NaN, -5, Infinity, 0, undefined, "null", soon, 0.5, string 20, 1]
      - profiles: node12..
        orders:
          - [1, 2147483648, NaN, -5, Infinity, 0, undefined, "null", soon, 0.5, 1, string 20]

  - name: warnings
    rule: An overflowing delay warns each time from Node 10; a negative one and NaN warn once each from Node 24.
    script: |
      process.on('warning', (warning) => console.log(warning.name));
      for (const delay of [2 ** 31, 2 ** 31, -1, -1, NaN, NaN, undefined]) setTimeout(() => {}, delay);
      setTimeout(() => console.log('done'), 1);
    expect:
      - profiles: node8
        orders:
          - [done]
      - profiles: node10..node22
        orders:
          - [TimeoutOverflowWarning, TimeoutOverflowWarning, done]
      - profiles: node24..
        orders:
          - [TimeoutOverflowWarning, TimeoutOverflowWarning, TimeoutNegativeWarning, TimeoutNaNWarning, done]
