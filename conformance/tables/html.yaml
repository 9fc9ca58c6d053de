version: 1
topic: html
cases:
  - name: timer-waits-for-script
    rule: A zero timer runs only when the script has ended.
    standard: HTML
    script: |
      setTimeout(() => console.log('timer'), 0);
      console.log('end');
    expect:
      - profiles: node18..
        orders:
          - [end, timer]

  - name: jobs-before-timer
    rule: Promise jobs, and the jobs that they queue, run before a timer that was set earlier.
    standard: HTML
    script: |
      setTimeout(() => console.log('timer'), 0);
      Promise.resolve().then(() => console.log('job 1')).then(() => console.log('job 2'));
    expect:
      - profiles: node18..
        orders:
          - [job 1, job 2, timer]

  - name: equal-timers-keep-order
    rule: Timers of one delay run in the order of their calls.
    standard: HTML
    script: |
      for (const label of ['a', 'b', 'c']) setTimeout(() => console.log(label), 2);
    expect:
      - profiles: node18..
        orders:
          - [a, b, c]

  - name: earlier-shorter-timer-first
    rule: A timer runs after an earlier one whose delay is shorter.
    standard: HTML
    script: |
      setTimeout(() => console.log('short'), 1);
      setTimeout(() => console.log('long'), 6);
    expect:
      - profiles: node18..
        orders:
          - [short, long]

  - name: checkpoint-between-timers
    rule: The promise jobs of one timer run before the next timer.
    standard: HTML
    script: |
      setTimeout(() => {
        console.log('a');
        Promise.resolve().then(() => console.log('job of a'));
      }, 0);
      setTimeout(() => console.log('b'), 0);
    expect:
      - profiles: node18..
        orders:
          - [a, job of a, b]

  - name: sleepers-resume-in-their-timers
    rule: A function that awaits a timer resumes, and runs through further awaits, before the next timer.
    standard: HTML
    script: |
      async function sleeper(label) {
        await new Promise((resolve) => setTimeout(resolve, 1));
        console.log(label + ' woke');
        await 0;
        console.log(label + ' done');
      }
      sleeper('a');
      sleeper('b');
    expect:
      - profiles: node18..
        orders:
          - [a woke, a done, b woke, b done]

  - name: nested-timer-goes-last
    rule: A timer that a timer sets runs after the waiting timers of the same delay.
    standard: HTML
    script: |
      setTimeout(() => {
        console.log('a');
        setTimeout(() => console.log('nested'), 0);
      }, 0);
      setTimeout(() => console.log('b'), 0);
    expect:
      - profiles: node18..
        orders:
          - [a, b, nested]

  - name: timer-from-job-goes-last
    rule: A timer that a promise job sets runs after one that the script sets further down.
    standard: HTML
    script: |
      Promise.resolve().then(() => setTimeout(() => console.log('from job'), 0));
      setTimeout(() => console.log('from script'), 0);
    expect:
      - profiles: node18..
        orders:
          - [from script, from job]

  - name: job-clears-timer
    rule: A promise job of the script is in time to clear a zero timer.
    standard: HTML
    script: |
      const timer = setTimeout(() => console.log('never'), 0);
      Promise.resolve().then(() => clearTimeout(timer));
      setTimeout(() => console.log('other'), 0);
    expect:
      - profiles: node18..
        orders:
          - [other]

  - name: timer-clears-next
    rule: A timer can clear the next timer of its delay.
    standard: HTML
    script: |
      setTimeout(() => {
        console.log('a');
        clearTimeout(second);
      }, 0);
      const second = setTimeout(() => console.log('never'), 0);
      setTimeout(() => console.log('c'), 0);
    expect:
      - profiles: node18..
        orders:
          - [a, c]

  - name: job-of-timer-clears-next
    rule: A promise job of one timer is in time to clear the next.
    standard: HTML
    script: |
      setTimeout(() => Promise.resolve().then(() => clearTimeout(second)), 0);
      const second = setTimeout(() => console.log('never'), 0);
      setTimeout(() => console.log('c'), 0);
    expect:
      - profiles: node18..
        orders:
          - [c]

  - name: clearing-a-spent-timer
    rule: Clearing a timer that has already run does not touch a newer one.
    standard: HTML
    script: |
      const first = setTimeout(() => {
        setTimeout(() => {
          setTimeout(() => console.log('newer'), 0);
          clearTimeout(first);
        }, 0);
      }, 0);
    expect:
      - profiles: node18..
        orders:
          - [newer]

  - name: timer-ignores-returned-promise
    rule: The next timer does not wait for the promise that an async callback returns.
    standard: HTML
    script: |
      let open;
      setTimeout(async () => {
        console.log('a starts');
        await new Promise((resolve) => (open = resolve));
        console.log('a ends');
      }, 0);
      setTimeout(() => {
        open();
        console.log('b');
      }, 0);
    expect:
      - profiles: node18..
        orders:
          - [a starts, b, a ends]

  - name: timer-arguments
    rule: A timer's callback gets the arguments that follow the delay, as they were at the call.
    standard: HTML
    script: |
      let word = 'before';
      setTimeout((first, second) => console.log(first + ' ' + second), 0, word, 'second');
      word = 'after';
    expect:
      - profiles: node18..
        orders:
          - [before second]

  - name: missing-delay-is-zero
    rule: A missing or negative delay counts as zero, so such timers keep their place among zero timers.
    standard: HTML
    script: |
      setTimeout(() => console.log('zero'), 0);
      setTimeout(() => console.log('missing'));
      setTimeout(() => console.log('negative'), -5);
      setTimeout(() => console.log('zero again'), 0);
    expect:
      - profiles: node18..
        orders:
          - [zero, missing, negative, zero again]

  - name: interval-clears-itself
    rule: An interval repeats, with its promise jobs after each run, until its callback clears it.
    standard: HTML
    script: |
      let runs = 0;
      const interval = setInterval(() => {
        const run = ++runs;
        console.log('run ' + run);
        Promise.resolve().then(() => console.log('job ' + run));
        if (run === 2) clearInterval(interval);
      }, 1);
    expect:
      - profiles: node18..
        orders:
          - [run 1, job 1, run 2, job 2]

  - name: job-clears-interval
    rule: A promise job of an interval's callback is in time to stop the next run.
    standard: HTML
    script: |
      const interval = setInterval(() => {
        console.log('run');
        Promise.resolve().then(() => clearInterval(interval));
      }, 1);
    expect:
      - profiles: node18..
        orders:
          - [run]

  - name: clear-functions-are-alike
    rule: clearTimeout clears an interval, and clearInterval a timeout.
    standard: HTML
    script: |
      clearTimeout(setInterval(() => console.log('interval'), 1));
      clearInterval(setTimeout(() => console.log('timeout'), 1));
      setTimeout(() => console.log('other'), 1);
    expect:
      - profiles: node18..
        orders:
          - [other]

  - name: microtasks-share-the-queue
    rule: queueMicrotask, then and await use one queue, in the order of their calls.
    standard: HTML
    script: |
      queueMicrotask(() => console.log('microtask 1'));
      Promise.resolve().then(() => console.log('then'));
      (async () => console.log(await 'await'))();
      queueMicrotask(() => console.log('microtask 2'));
    expect:
      - profiles: node18..
        orders:
          - [microtask 1, then, await, microtask 2]

  - name: nested-microtask-before-timer
    rule: A microtask that a microtask queues goes behind the others, and still before any timer.
    standard: HTML
    script: |
      setTimeout(() => console.log('timer'), 0);
      queueMicrotask(() => queueMicrotask(() => console.log('nested')));
      queueMicrotask(() => console.log('second'));
    expect:
      - profiles: node18..
        orders:
          - [second, nested, timer]

  - name: microtask-result-is-ignored
    rule: queueMicrotask gives its callback no argument, and does not look at what it returns.
    standard: HTML
    script: |
      queueMicrotask((...values) => {
        console.log('arguments ' + values.length);
        return { then: () => console.log('never') };
      });
      let ruler = Promise.resolve();
      for (let job = 1; job <= 3; job++) ruler = ruler.then(() => console.log('job ' + job));
    expect:
      - profiles: node18..
        orders:
          - [arguments 0, job 1, job 2, job 3]

  - name: dispatch-is-synchronous
    rule: dispatchEvent calls every listener before it returns, with no microtask between them.
    standard: DOM
    script: |
      const target = new EventTarget();
      target.addEventListener('ping', () => {
        console.log('first');
        Promise.resolve().then(() => console.log('job'));
      });
      target.addEventListener('ping', () => console.log('second'));
      target.dispatchEvent(new Event('ping'));
      console.log('end');
    expect:
      - profiles: node18..
        orders:
          - [first, second, end, job]
