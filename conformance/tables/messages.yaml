version: 1
topic: messages
cases:
  - name: message-port-batch-limit
    rule: A port that keeps feeding itself is cut off after 1000 messages in one poll.
    script: |
      const { MessageChannel } = require('worker_threads');
      const { port1, port2 } = new MessageChannel();
      let count = 0;
      port1.on('message', () => {
        if (++count < 1500) port2.postMessage(0);
        else port1.close();
      });
      port2.postMessage(0);
      setImmediate(() => console.log('immediate after ' + count));
    expect:
      - profiles: node12..
        orders:
          - [immediate after 1000]

  - name: message-port-runs-in-poll
    rule: Messages arrive in poll, between timers and immediates, with ticks drained after each.
    script: |
      function spin(ms) {
        const end = Date.now() + ms;
        while (Date.now() < end);
      }
      const { MessageChannel } = require('worker_threads');
      const { port1, port2 } = new MessageChannel();
      port1.on('message', (name) => {
        console.log(name);
        process.nextTick(() => console.log(name + ' tick'));
        if (name === 'b') port1.close();
      });
      setImmediate(() => console.log('immediate'));
      port2.postMessage('a');
      port2.postMessage('b');
      setTimeout(() => console.log('timer'), 1);
      spin(5);
    expect:
      - profiles: node12..
        orders:
          - [timer, a, a tick, b, b tick, immediate]

  - name: message-ports-served-in-creation-order
    rule: Ports are served in the order they were made, not the order of posting.
    script: |
      const { MessageChannel } = require('worker_threads');
      const first = new MessageChannel();
      const second = new MessageChannel();
      for (const { port1 } of [second, first]) {
        port1.on('message', (text) => {
          console.log(text);
          port1.close();
        });
      }
      second.port2.postMessage('second channel');
      first.port2.postMessage('first channel');
    expect:
      - profiles: node12..
        orders:
          - [first channel, second channel]
