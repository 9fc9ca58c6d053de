version: 1
topic: ports
cases:
  - name: message-after-microtasks
    rule: A message to a port of the same thread comes after ticks and promise jobs.
    script: |
      const { MessageChannel } = require('node:worker_threads');
      const { port1, port2 } = new MessageChannel();
      port1.once('message', () => console.log('message'));
      port2.postMessage('a');
      Promise.resolve().then(() => console.log('promise'));
      process.nextTick(() => console.log('tick'));
    expect:
      - profiles: node18..
        orders:
          - [tick, promise, message]

  - name: message-waits-for-listener
    rule: A port keeps its messages until it has a listener.
    script: |
      const { MessageChannel } = require('node:worker_threads');
      const { port1, port2 } = new MessageChannel();
      port2.postMessage('a');
      setTimeout(() => {
        console.log('listening');
        port1.once('message', (text) => console.log(text));
      }, 5);
    expect:
      - profiles: node18..
        orders:
          - [listening, a]

  - name: close-after-messages
    rule: Messages that were posted before close are delivered before the other port's close event.
    script: |
      const { MessageChannel } = require('node:worker_threads');
      const { port1, port2 } = new MessageChannel();
      port1.on('message', (text) => console.log(text));
      port1.on('close', () => console.log('close'));
      port2.postMessage('a');
      port2.postMessage('b');
      port2.close();
      port2.postMessage('never');
    expect:
      - profiles: node18..
        orders:
          - [a, b, close]

  - name: close-event-in-close-phase
    rule: A port's own close event comes after the immediates of that turn.
    script: |
      const { MessageChannel } = require('node:worker_threads');
      const { port1 } = new MessageChannel();
      port1.on('close', () => console.log('close'));
      port1.close();
      setImmediate(() => console.log('immediate'));
      process.nextTick(() => console.log('tick'));
    expect:
      - profiles: node18..
        orders:
          - [tick, immediate, close]

  - name: unref-port
    rule: A listening port that is unreferenced lets the process end.
    script: |
      const { MessageChannel } = require('node:worker_threads');
      const { port1 } = new MessageChannel();
      for (const name of ['message', 'close']) port1.on(name, () => console.log(name));
      port1.unref();
      for (const name of ['beforeExit', 'exit']) process.on(name, () => console.log(name));
    expect:
      - profiles: node18..
        orders:
          - [beforeExit, exit]

  - name: receive-takes-message
    rule: receiveMessageOnPort takes the oldest message at once, and the listener gets only the rest.
    unmodelled: true
    script: |
      const { MessageChannel, receiveMessageOnPort } = require('node:worker_threads');
      const { port1, port2 } = new MessageChannel();
      port1.once('message', (text) => console.log('listener ' + text));
      port2.postMessage('a');
      port2.postMessage('b');
      console.log('taken ' + receiveMessageOnPort(port1).message);
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [taken a, listener b]
      - profiles: node20
        schedules: 2
        orders:
          - [taken a, listener b]

  - name: message-is-copied-at-post
    rule: postMessage reads its value at once, so a later change is not delivered.
    script: |
      const { MessageChannel } = require('node:worker_threads');
      const { port1, port2 } = new MessageChannel();
      port1.once('message', (value) => console.log(value.word));
      const value = { word: 'before' };
      port2.postMessage(value);
      value.word = 'after';
    expect:
      - profiles: node18..
        orders:
          - [before]

  - name: transfer-detaches-at-once
    rule: A transferred buffer is empty as soon as postMessage returns, before it is delivered.
    unmodelled: true
    script: |
      const { MessageChannel } = require('node:worker_threads');
      const { port1, port2 } = new MessageChannel();
      port1.once('message', (buffer) => console.log('received ' + buffer.byteLength));
      const buffer = new ArrayBuffer(8);
      port2.postMessage(buffer, [buffer]);
      console.log('left ' + buffer.byteLength);
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [left 0, received 8]
      - profiles: node20
        schedules: 2
        orders:
          - [left 0, received 8]

  - name: transferred-port-keeps-queue
    rule: A transferred port takes its waiting messages along, ahead of newer ones.
    unmodelled: true
    script: |
      const { MessageChannel } = require('node:worker_threads');
      const carrier = new MessageChannel();
      const { port1, port2 } = new MessageChannel();
      port2.postMessage('before');
      carrier.port2.postMessage(port1, [port1]);
      port2.postMessage('after');
      carrier.port1.once('message', (port) => {
        port.on('message', (text) => console.log(text));
        port2.close();
      });
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [before, after]
      - profiles: node20
        schedules: 2
        orders:
          - [before, after]

  - name: clone-error-sends-nothing
    rule: A value that cannot be cloned throws in postMessage, and the next message goes through.
    script: |
      const { MessageChannel } = require('node:worker_threads');
      const { port1, port2 } = new MessageChannel();
      port1.once('message', (text) => console.log(text));
      port1.on('messageerror', () => console.log('messageerror'));
      try {
        port2.postMessage(() => {});
      } catch (error) {
        console.log(error.name);
      }
      port2.postMessage('next');
    expect:
      - profiles: node18..
        orders:
          - [DataCloneError, next]

  - name: broadcast-skips-sender
    rule: A broadcast reaches the other channels of its name in a later task, and not its sender.
    unmodelled: true
    script: |
      const sender = new BroadcastChannel('news');
      const receiver = new BroadcastChannel('news');
      sender.onmessage = () => console.log('sender');
      receiver.onmessage = ({ data }) => {
        console.log('receiver ' + data);
        setImmediate(() => [sender, receiver].forEach((channel) => channel.close()));
      };
      sender.postMessage('a');
      Promise.resolve().then(() => console.log('promise'));
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [promise, receiver a]
      - profiles: node20
        schedules: 2
        orders:
          - [promise, receiver a]

  - name: broadcast-misses-late-channel
    rule: A channel that is opened after a broadcast gets only later ones.
    unmodelled: true
    script: |
      const sender = new BroadcastChannel('news');
      sender.postMessage('early');
      const receiver = new BroadcastChannel('news');
      receiver.onmessage = ({ data }) => {
        console.log(data);
        sender.close();
        receiver.close();
      };
      sender.postMessage('late');
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [late]
      - profiles: node20
        schedules: 2
        orders:
          - [late]
