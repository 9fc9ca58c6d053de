version: 1
topic: signals
cases:
  - name: listener-is-not-synchronous
    rule: A signal that a process sends itself is handled by the loop, after ticks and promise jobs.
    unmodelled: true
    script: |
      const alive = setInterval(() => {}, 1000);
      process.on('SIGUSR2', (name) => {
        console.log(name);
        clearInterval(alive);
      });
      process.kill(process.pid, 'SIGUSR2');
      Promise.resolve().then(() => console.log('promise'));
      process.nextTick(() => console.log('tick'));
      console.log('returned');
    expect:
      - profiles: [node18, node22..]
        schedules: 2
        orders:
          - [returned, tick, promise, SIGUSR2]
      - profiles: node20
        schedules: 6
        orders:
          - [returned, tick, promise, SIGUSR2]

  - name: listener-does-not-hold-loop
    rule: A signal listener does not keep the process alive.
    script: |
      for (const name of ['SIGTERM', 'beforeExit', 'exit']) {
        process.on(name, () => console.log(name));
      }
    expect:
      - profiles: node18..
        orders:
          - [beforeExit, exit]

  - name: pending-signal-is-lost
    rule: A signal that is still waiting when the loop has nothing else to do never reaches its listener.
    unmodelled: true
    script: |
      for (const name of ['SIGUSR2', 'exit']) process.on(name, () => console.log(name));
      process.kill(process.pid, 'SIGUSR2');
    expect:
      - profiles: [node18, node22..]
        schedules: 2
        orders:
          - [exit]
      - profiles: node20
        schedules: 6
        orders:
          - [exit]

  - name: listener-runs-in-poll
    rule: A signal is handled in the poll phase, so its immediate runs before its zero timeout.
    unmodelled: true
    script: |
      const alive = setInterval(() => {}, 1000);
      process.on('SIGUSR2', () => {
        clearInterval(alive);
        setTimeout(() => console.log('timeout'), 0);
        setImmediate(() => console.log('immediate'));
      });
      process.kill(process.pid, 'SIGUSR2');
    expect:
      - profiles: [node18, node22..]
        schedules: 2
        orders:
          - [immediate, timeout]
      - profiles: node20
        schedules: 6
        orders:
          - [immediate, timeout]

  - name: listeners-run-together
    rule: The listeners of one signal run in order, with no tick between them.
    unmodelled: true
    script: |
      const alive = setInterval(() => {}, 1000);
      process.on('SIGUSR2', () => {
        console.log('first');
        process.nextTick(() => console.log('tick'));
      });
      process.on('SIGUSR2', () => {
        console.log('second');
        clearInterval(alive);
      });
      process.kill(process.pid, 'SIGUSR2');
    expect:
      - profiles: [node18, node22..]
        schedules: 2
        orders:
          - [first, second, tick]
      - profiles: node20
        schedules: 6
        orders:
          - [first, second, tick]

  - name: ticks-between-signals
    rule: Two different signals are handled in the order of sending, with ticks drained between.
    unmodelled: true
    script: |
      const alive = setInterval(() => {}, 1000);
      let left = 2;
      for (const name of ['SIGHUP', 'SIGUSR2']) {
        process.on(name, () => {
          console.log(name);
          process.nextTick(() => console.log('tick'));
          if (--left === 0) clearInterval(alive);
        });
      }
      process.kill(process.pid, 'SIGUSR2');
      process.kill(process.pid, 'SIGHUP');
    expect:
      - profiles: [node18, node22..]
        schedules: 2
        orders:
          - [SIGUSR2, tick, SIGHUP, tick]
      - profiles: node20
        schedules: 6
        orders:
          - [SIGUSR2, tick, SIGHUP, tick]

  - name: signal-from-listener
    rule: A signal that its own listener sends again is handled after that listener and its promise jobs.
    unmodelled: true
    script: |
      const alive = setInterval(() => {}, 1000);
      let count = 0;
      process.on('SIGUSR2', () => {
        console.log('enter ' + ++count);
        if (count === 2) return clearInterval(alive);
        process.kill(process.pid, 'SIGUSR2');
        Promise.resolve().then(() => console.log('promise'));
        console.log('leave');
      });
      process.kill(process.pid, 'SIGUSR2');
    expect:
      - profiles: [node18, node22..]
        schedules: 2
        orders:
          - [enter 1, leave, promise, enter 2]
      - profiles: node20
        schedules: 6
        orders:
          - [enter 1, leave, promise, enter 2]

  - name: listener-replaces-default
    rule: With a listener, SIGTERM does not end the process, and asynchronous clean-up runs to its end.
    unmodelled: true
    script: |
      const alive = setInterval(() => {}, 1000);
      process.on('SIGTERM', async () => {
        console.log('SIGTERM');
        await new Promise((resolve) => setTimeout(resolve, 2));
        console.log('cleaned');
        clearInterval(alive);
      });
      process.on('exit', (code) => console.log('exit ' + code));
      process.kill(process.pid, 'SIGTERM');
    expect:
      - profiles: [node18, node22..]
        schedules: 2
        orders:
          - [SIGTERM, cleaned, exit 0]
      - profiles: node20
        schedules: 6
        orders:
          - [SIGTERM, cleaned, exit 0]

  - name: exit-in-listener
    rule: process.exit in a signal listener skips the other listeners, and emits exit.
    unmodelled: true
    script: |
      setInterval(() => {}, 1000);
      process.on('SIGINT', () => process.exit(5));
      process.on('SIGINT', () => console.log('never'));
      process.on('exit', (code) => console.log('exit ' + code));
      process.kill(process.pid, 'SIGINT');
    expect:
      - profiles: [node18, node22..]
        schedules: 2
        orders:
          - {lines: [exit 5], exit_code: 5}
      - profiles: node20
        schedules: 6
        orders:
          - {lines: [exit 5], exit_code: 5}

  - name: throw-in-listener
    rule: A throw in a signal listener is an uncaught exception.
    unmodelled: true
    script: |
      const alive = setInterval(() => {}, 1000);
      process.on('uncaughtException', (error) => {
        console.log('uncaught ' + error.message);
        clearInterval(alive);
      });
      process.on('SIGUSR2', () => {
        throw new Error('thrown');
      });
      process.kill(process.pid, 'SIGUSR2');
    expect:
      - profiles: [node18, node22..]
        schedules: 2
        orders:
          - [uncaught thrown]
      - profiles: node20
        schedules: 6
        orders:
          - [uncaught thrown]

  - name: removing-one-listener
    rule: Removing one of two listeners leaves the signal handled by the other.
    unmodelled: true
    script: |
      const alive = setInterval(() => {}, 1000);
      const removed = () => console.log('removed');
      process.on('SIGTERM', removed);
      process.on('SIGTERM', () => {
        console.log('kept');
        clearInterval(alive);
      });
      process.off('SIGTERM', removed);
      process.kill(process.pid, 'SIGTERM');
    expect:
      - profiles: [node18, node22..]
        schedules: 2
        orders:
          - [kept]
      - profiles: node20
        schedules: 6
        orders:
          - [kept]

  - name: default-skips-exit-listeners
    rule: With no listener, SIGTERM ends a process without its exit listeners.
    unmodelled: true
    script: |
      const { fork } = require('node:child_process');
      const child = fork(__dirname + '/child.cjs', { silent: true });
      child.stdout.on('data', () => console.log('exit listener ran'));
      child.on('message', () => child.kill('SIGTERM'));
      child.on('close', (code, signal) => console.log('close ' + signal));
    files:
      child.cjs: |
        process.on('exit', () => require('node:fs').writeSync(1, 'a'));
        process.on('message', () => {});
        process.send('ready');
    expect:
      - profiles: [node18, node22..]
        schedules: 2
        orders:
          - [close SIGTERM]
      - profiles: node20
        schedules: 6
        orders:
          - [close SIGTERM]

  - name: once-restores-default
    rule: After a once listener has run, the same signal ends the process.
    unmodelled: true
    script: |
      const { fork } = require('node:child_process');
      const child = fork(__dirname + '/child.cjs');
      child.on('message', (text) => {
        console.log(text);
        child.kill('SIGTERM');
      });
      child.on('exit', (code, signal) => console.log('exit ' + signal));
    files:
      child.cjs: |
        process.once('SIGTERM', () => process.send('handled'));
        process.on('message', () => {});
        process.send('ready');
    expect:
      - profiles: [node18, node22..]
        schedules: 2
        orders:
          - [ready, handled, exit SIGTERM]
      - profiles: node20
        schedules: 6
        orders:
          - [ready, handled, exit SIGTERM]

  - name: sigchld-beside-exit
    rule: A SIGCHLD listener runs when a child ends, and does not take the child's exit event away.
    unmodelled: true
    script: |
      const { spawn } = require('node:child_process');
      const { once } = require('node:events');
      const alive = setInterval(() => {}, 1000);
      const signalled = once(process, 'SIGCHLD');
      const exited = once(spawn('true', { stdio: 'ignore' }), 'exit');
      Promise.all([signalled, exited]).then(([[name], [code]]) => {
        console.log(name + ' and exit ' + code);
        clearInterval(alive);
      });
    expect:
      - profiles: [node18, node22..]
        schedules: 2
        orders:
          - [SIGCHLD and exit 0]
      - profiles: node20
        schedules: 6
        orders:
          - [SIGCHLD and exit 0]
