version: 1
topic: child-processes
cases:
  - name: spawn-exit-close
    rule: A child emits spawn in a tick, and later exit and then close.
    unmodelled: true
    script: |
      const { spawn } = require('node:child_process');
      const child = spawn('sh', ['-c', 'exit 3']);
      child.on('spawn', () => console.log('spawn'));
      for (const name of ['exit', 'close'])
        child.on(name, (code) => console.log(name + ' ' + code));
      process.nextTick(() => console.log('tick'));
      console.log('returned');
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [returned, spawn, tick, exit 3, close 3]
      - profiles: node20
        schedules: 5
        orders:
          - [returned, spawn, tick, exit 3, close 3]

  - name: close-waits-for-output
    rule: A child's close comes after its output has ended.
    unmodelled: true
    script: |
      const { spawn } = require('node:child_process');
      const child = spawn('sh', ['-c', 'printf a']);
      for (const name of ['data', 'end']) child.stdout.on(name, () => console.log(name));
      child.on('close', () => console.log('close'));
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [data, end, close]
      - profiles: node20
        schedules: 5
        orders:
          - [data, end, close]

  - name: exit-does-not-wait-for-pipes
    rule: exit comes while a grandchild still holds the output, and close only when that has let go.
    unmodelled: true
    script: |
      const { spawn } = require('node:child_process');
      const child = spawn('sh', ['-c', 'cat <&3 &'], {
        stdio: ['ignore', 'pipe', 'ignore', 'pipe'],
      });
      for (const name of ['exit', 'close']) child.on(name, () => console.log(name));
      child.stdout.on('data', () => console.log('data'));
      child.on('exit', () => child.stdio[3].end('a'));
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [exit, data, close]
      - profiles: node20
        schedules: 5
        orders:
          - [exit, data, close]

  - name: missing-program
    rule: A missing program emits error in a tick and then close, with neither spawn nor exit.
    unmodelled: true
    script: |
      const { spawn } = require('node:child_process');
      const child = spawn(__dirname + '/missing');
      child.on('error', (error) => console.log(error.code));
      for (const name of ['spawn', 'exit', 'close']) child.on(name, () => console.log(name));
      process.nextTick(() => console.log('tick'));
      console.log('returned');
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [returned, ENOENT, tick, close]
      - profiles: node20
        schedules: 5
        orders:
          - [returned, ENOENT, tick, close]

  - name: missing-program-in-shell
    rule: Through a shell, a missing program is a spawn and an exit with 127, not an error.
    unmodelled: true
    script: |
      const { spawn } = require('node:child_process');
      const child = spawn('./missing', { shell: true, cwd: __dirname });
      for (const name of ['spawn', 'error']) child.on(name, () => console.log(name));
      child.on('exit', (code) => console.log('exit ' + code));
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [spawn, exit 127]
      - profiles: node20
        schedules: 5
        orders:
          - [spawn, exit 127]

  - name: kill-returns-before-exit
    rule: kill sets killed at once, and the signal is known only at exit.
    unmodelled: true
    script: |
      const { spawn } = require('node:child_process');
      const child = spawn('cat');
      child.on('spawn', () => {
        child.kill();
        console.log('killed ' + child.killed + ' ' + child.signalCode);
      });
      child.on('exit', (code, signal) => console.log('exit ' + code + ' ' + signal));
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [killed true null, exit null SIGTERM]
      - profiles: node20
        schedules: 5
        orders:
          - [killed true null, exit null SIGTERM]

  - name: kill-after-exit
    rule: kill on a child that has exited returns false, and emits no error.
    unmodelled: true
    script: |
      const { spawn } = require('node:child_process');
      const child = spawn('true');
      for (const name of ['error', 'close']) child.on(name, () => console.log(name));
      child.on('exit', () => console.log('kill gave ' + child.kill()));
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [kill gave false, close]
      - profiles: node20
        schedules: 5
        orders:
          - [kill gave false, close]

  - name: stdin-end-lets-child-end
    rule: A child that reads its input answers while that is open, and ends when it is ended.
    unmodelled: true
    script: |
      const { spawn } = require('node:child_process');
      const child = spawn('cat');
      child.stdout.on('data', (chunk) => {
        console.log('echo ' + chunk);
        child.stdin.end();
      });
      for (const name of ['exit', 'close']) child.on(name, () => console.log(name));
      child.stdin.write('a');
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [echo a, exit, close]
      - profiles: node20
        schedules: 5
        orders:
          - [echo a, exit, close]

  - name: exit-destroys-stdin
    rule: A child's stdin is already destroyed when exit is emitted.
    unmodelled: true
    script: |
      const { spawn } = require('node:child_process');
      const child = spawn('true');
      console.log('at start ' + child.stdin.destroyed);
      child.on('exit', () => console.log('at exit ' + child.stdin.destroyed));
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [at start false, at exit true]
      - profiles: node20
        schedules: 5
        orders:
          - [at start false, at exit true]

  - name: unread-output-is-flushed
    rule: Output that nobody reads is thrown away after exit, so that close still comes.
    unmodelled: true
    script: |
      const { spawn } = require('node:child_process');
      const child = spawn('sh', ['-c', 'printf a']);
      child.on('close', () => console.log('close, output ended ' + child.stdout.readableEnded));
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - ["close, output ended true"]
      - profiles: node20
        schedules: 5
        orders:
          - ["close, output ended true"]

  - name: exit-runs-in-poll
    rule: exit is emitted in the poll phase, so its immediate runs before its zero timeout.
    unmodelled: true
    script: |
      const { spawn } = require('node:child_process');
      spawn('true', { stdio: 'ignore' }).on('exit', () => {
        setTimeout(() => console.log('timeout'), 0);
        setImmediate(() => console.log('immediate'));
      });
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [immediate, timeout]
      - profiles: node20
        schedules: 5
        orders:
          - [immediate, timeout]

  - name: no-pipes-close-at-once
    rule: With no pipes, close follows exit with no tick between them.
    unmodelled: true
    script: |
      const { spawn } = require('node:child_process');
      const child = spawn('true', { stdio: 'ignore' });
      for (const name of ['exit', 'close']) child.on(name, () => console.log(name));
      child.on('exit', () => process.nextTick(() => console.log('tick')));
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [exit, close, tick]
      - profiles: node20
        schedules: 5
        orders:
          - [exit, close, tick]

  - name: child-holds-parent
    rule: A running child keeps beforeExit back, though nothing listens to its pipes.
    unmodelled: true
    script: |
      const { spawn } = require('node:child_process');
      const child = spawn('sleep', ['0.01'], { stdio: 'ignore' });
      process.on('beforeExit', () => console.log('beforeExit, child gave ' + child.exitCode));
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - ["beforeExit, child gave 0"]
      - profiles: node20
        schedules: 5
        orders:
          - ["beforeExit, child gave 0"]

  - name: unref-child
    rule: An unreferenced child with unreferenced pipes lets the parent end first.
    unmodelled: true
    script: |
      const { spawn } = require('node:child_process');
      const child = spawn('cat', { stdio: ['pipe', 'ignore', 'ignore'] });
      child.on('exit', () => console.log('child exit'));
      for (const name of ['beforeExit', 'exit']) process.on(name, () => console.log(name));
      child.stdin.unref();
      child.unref();
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [beforeExit, exit]
      - profiles: node20
        schedules: 5
        orders:
          - [beforeExit, exit]

  - name: signal-kills-child
    rule: Aborting a child's signal emits an AbortError, and exit follows with SIGTERM.
    unmodelled: true
    script: |
      const { spawn } = require('node:child_process');
      const controller = new AbortController();
      const child = spawn('cat', { signal: controller.signal });
      child.on('error', (error) => console.log(error.name));
      child.on('exit', (code, signal) => console.log('exit ' + signal));
      child.on('spawn', () => {
        controller.abort();
        console.log('aborted');
      });
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [AbortError, aborted, exit SIGTERM]
      - profiles: node20
        schedules: 5
        orders:
          - [AbortError, aborted, exit SIGTERM]

  - name: timeout-kills-child
    rule: spawn's timeout ends the child with killSignal, and emits no error.
    unmodelled: true
    script: |
      const { spawn } = require('node:child_process');
      const child = spawn('cat', { timeout: 5, killSignal: 'SIGKILL' });
      child.on('error', () => console.log('error'));
      child.on('exit', (code, signal) => console.log('exit ' + signal));
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [exit SIGKILL]
      - profiles: node20
        schedules: 5
        orders:
          - [exit SIGKILL]

  - name: exec-calls-back-at-close
    rule: The callback of exec runs after exit, and before a close listener that was added later.
    unmodelled: true
    script: |
      const { exec } = require('node:child_process');
      const child = exec('printf a; exit 2', (error, stdout) =>
        console.log('callback ' + error.code + ' ' + stdout),
      );
      for (const name of ['exit', 'close']) child.on(name, () => console.log(name));
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [exit, callback 2 a, close]
      - profiles: node20
        schedules: 5
        orders:
          - [exit, callback 2 a, close]

  - name: exec-file-calls-back-once
    rule: execFile of a missing program calls back once, ahead of the child's error and close listeners.
    unmodelled: true
    script: |
      const { execFile } = require('node:child_process');
      const child = execFile(__dirname + '/missing', (error) =>
        console.log('callback ' + error.code),
      );
      for (const name of ['error', 'close']) child.on(name, () => console.log(name));
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [callback ENOENT, error, close]
      - profiles: node20
        schedules: 5
        orders:
          - [callback ENOENT, error, close]

  - name: max-buffer-kills
    rule: Output beyond maxBuffer kills the child, and the callback gets what fitted after exit.
    unmodelled: true
    script: |
      const { execFile } = require('node:child_process');
      const child = execFile('cat', { maxBuffer: 2 }, (error, stdout) =>
        console.log(error.code + ' ' + stdout),
      );
      child.on('exit', (code, signal) => console.log('exit ' + signal));
      child.stdin.write('abcd');
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [exit SIGTERM, ERR_CHILD_PROCESS_STDIO_MAXBUFFER ab]
      - profiles: node20
        schedules: 5
        orders:
          - [exit SIGTERM, ERR_CHILD_PROCESS_STDIO_MAXBUFFER ab]

  - name: spawn-sync-runs-nothing
    rule: No tick, promise job or timer of the parent runs during spawnSync.
    unmodelled: true
    script: |
      const { spawnSync } = require('node:child_process');
      setTimeout(() => console.log('timeout'), 0);
      Promise.resolve().then(() => console.log('promise'));
      process.nextTick(() => console.log('tick'));
      console.log('status ' + spawnSync('sleep', ['0.01']).status);
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [status 0, tick, promise, timeout]
      - profiles: node20
        schedules: 5
        orders:
          - [status 0, tick, promise, timeout]

  - name: spawn-sync-holds-other-exits
    rule: The exit of another child is not reported during spawnSync.
    unmodelled: true
    script: |
      const { spawn, spawnSync } = require('node:child_process');
      const child = spawn('true', { stdio: 'ignore' });
      child.on('exit', () => console.log('exit'));
      spawnSync('sleep', ['0.02']);
      console.log('exitCode ' + child.exitCode);
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [exitCode null, exit]
      - profiles: node20
        schedules: 5
        orders:
          - [exitCode null, exit]

  - name: fork-early-messages-wait
    rule: Messages that are sent before a forked child listens reach it in order.
    unmodelled: true
    script: |
      const { fork } = require('node:child_process');
      const child = fork(__dirname + '/child.cjs');
      child.send('a');
      child.send('b');
      child.on('message', (text) => {
        console.log(text);
        if (text === 'got b') child.disconnect();
      });
    files:
      child.cjs: |
        process.on('message', (text) => process.send('got ' + text));
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [got a, got b]
      - profiles: node20
        schedules: 5
        orders:
          - [got a, got b]

  - name: fork-last-message-arrives
    rule: A message that a child has sent just before process.exit arrives before close.
    unmodelled: true
    script: |
      const { fork } = require('node:child_process');
      const child = fork(__dirname + '/child.cjs');
      for (const name of ['message', 'close']) child.on(name, () => console.log(name));
    files:
      child.cjs: |
        process.send('a', () => process.exit());
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [message, close]
      - profiles: node20
        schedules: 5
        orders:
          - [message, close]

  - name: disconnect-ends-child
    rule: disconnect clears connected at once, emits its event later, and lets a listening child end.
    unmodelled: true
    script: |
      const { fork } = require('node:child_process');
      const child = fork(__dirname + '/child.cjs');
      child.on('disconnect', () => console.log('disconnect'));
      child.on('exit', (code) => console.log('exit ' + code));
      child.on('message', () => {
        child.disconnect();
        console.log('connected ' + child.connected);
      });
    files:
      child.cjs: |
        process.on('message', () => {});
        process.on('disconnect', () => (process.exitCode = 4));
        process.send('ready');
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [connected false, disconnect, exit 4]
      - profiles: node20
        schedules: 5
        orders:
          - [connected false, disconnect, exit 4]

  - name: send-after-disconnect
    rule: send on a closed channel returns false, and gives its callback the error afterwards.
    unmodelled: true
    script: |
      const { fork } = require('node:child_process');
      const child = fork(__dirname + '/child.cjs');
      child.on('error', () => console.log('error'));
      child.on('disconnect', () =>
        console.log('gave ' + child.send('a', (error) => console.log(error.code))),
      );
    files:
      child.cjs: |
        process.disconnect();
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [gave false, ERR_IPC_CHANNEL_CLOSED]
      - profiles: node20
        schedules: 5
        orders:
          - [gave false, ERR_IPC_CHANNEL_CLOSED]
