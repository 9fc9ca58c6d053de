version: 1
topic: ecmascript
cases:
  - name: executor-runs-at-once
    rule: A promise's executor runs inside the constructor, and goes on after it resolves.
    standard: ECMAScript
    script: |
      new Promise((resolve) => {
        console.log('executor');
        resolve();
        console.log('after resolve');
      }).then(() => console.log('then'));
      console.log('end');
    expect:
      - profiles: node18..
        orders:
          - [executor, after resolve, end, then]

  - name: reactions-keep-order
    rule: The reactions of one promise run in the order in which they were added.
    standard: ECMAScript
    script: |
      let open;
      const gate = new Promise((resolve) => (open = resolve));
      gate.then(() => console.log('then'));
      gate.finally(() => console.log('finally'));
      (async () => {
        await gate;
        console.log('await');
      })();
      gate.then(() => console.log('last'));
      open();
    expect:
      - profiles: node18..
        orders:
          - [then, finally, await, last]

  - name: settling-orders-promises
    rule: The reactions of two pending promises run in the order of settling, not of adding.
    standard: ECMAScript
    script: |
      let openA, openB;
      new Promise((resolve) => (openA = resolve)).then(() => console.log('a'));
      new Promise((resolve) => (openB = resolve)).then(() => console.log('b'));
      openB();
      openA();
    expect:
      - profiles: node18..
        orders:
          - [b, a]

  - name: chains-take-turns
    rule: Two chains advance one link at a time, in turns.
    standard: ECMAScript
    script: |
      Promise.resolve().then(() => console.log('a1')).then(() => console.log('a2'));
      Promise.resolve().then(() => console.log('b1')).then(() => console.log('b2'));
    expect:
      - profiles: node18..
        orders:
          - [a1, b1, a2, b2]

  - name: late-reaction-goes-last
    rule: A reaction that is added by another of the same promise goes behind those already queued.
    standard: ECMAScript
    script: |
      const done = Promise.resolve();
      done.then(() => {
        console.log('first');
        done.then(() => console.log('added'));
      });
      done.then(() => console.log('second'));
    expect:
      - profiles: node18..
        orders:
          - [first, second, added]

  - name: nested-job-before-next-link
    rule: A job that a handler queues runs before the next link of that handler's chain.
    standard: ECMAScript
    script: |
      Promise.resolve()
        .then(() => {
          Promise.resolve().then(() => console.log('nested'));
        })
        .then(() => console.log('next link'));
    expect:
      - profiles: node18..
        orders:
          - [nested, next link]

  - name: rejections-share-the-queue
    rule: The handlers of rejections and of fulfilments wait in one queue.
    standard: ECMAScript
    script: |
      Promise.resolve().then(() => console.log('fulfilled 1'));
      Promise.reject(1).catch(() => console.log('rejected'));
      Promise.resolve().then(() => console.log('fulfilled 2'));
    expect:
      - profiles: node18..
        orders:
          - [fulfilled 1, rejected, fulfilled 2]

  - name: first-settlement-wins
    rule: Only the first call of resolve or reject counts, and a later throw is ignored.
    standard: ECMAScript
    script: |
      new Promise((resolve, reject) => {
        resolve('first');
        reject('second');
        resolve('third');
        throw 'fourth';
      }).then(
        (value) => console.log('fulfilled ' + value),
        (reason) => console.log('rejected ' + reason),
      );
    expect:
      - profiles: node18..
        orders:
          - [fulfilled first]

  - name: executor-throw-rejects
    rule: A throw in an executor does not reach the caller, and is a rejection from the start.
    standard: ECMAScript
    script: |
      new Promise(() => {
        throw 'thrown';
      }).catch((reason) => console.log(reason));
      console.log('end');
      let ruler = Promise.resolve();
      for (let job = 1; job <= 2; job++) ruler = ruler.then(() => console.log('job ' + job));
    expect:
      - profiles: node18..
        orders:
          - [end, thrown, job 1, job 2]

  - name: rejection-passes-each-link
    rule: A rejection takes one job for each then that has no handler for it.
    standard: ECMAScript
    script: |
      Promise.reject(1)
        .then(() => console.log('never'))
        .then(() => console.log('never'))
        .catch(() => console.log('caught'));
      let ruler = Promise.resolve();
      for (let job = 1; job <= 4; job++) ruler = ruler.then(() => console.log('job ' + job));
    expect:
      - profiles: node18..
        orders:
          - [job 1, job 2, caught, job 3, job 4]

  - name: value-passes-catch
    rule: A value takes one job to pass a catch.
    standard: ECMAScript
    script: |
      Promise.resolve('value')
        .catch(() => console.log('never'))
        .then((value) => console.log(value));
      let ruler = Promise.resolve();
      for (let job = 1; job <= 3; job++) ruler = ruler.then(() => console.log('job ' + job));
    expect:
      - profiles: node18..
        orders:
          - [job 1, value, job 2, job 3]

  - name: throw-skips-sibling-handler
    rule: A throw in a fulfilment handler goes to the next link, not to the handler beside it.
    standard: ECMAScript
    script: |
      Promise.resolve()
        .then(() => { throw 'thrown'; }, () => console.log('beside'))
        .catch(() => console.log('next link'));
      let ruler = Promise.resolve();
      for (let job = 1; job <= 3; job++) ruler = ruler.then(() => console.log('job ' + job));
    expect:
      - profiles: node18..
        orders:
          - [job 1, next link, job 2, job 3]

  - name: handler-returns-promise
    rule: A handler that returns a settled promise delays its chain by two more jobs.
    standard: ECMAScript
    script: |
      Promise.resolve().then(() => Promise.resolve()).then(() => console.log('next link'));
      let ruler = Promise.resolve();
      for (let job = 1; job <= 5; job++) ruler = ruler.then(() => console.log('job ' + job));
    expect:
      - profiles: node18..
        orders:
          - [job 1, job 2, job 3, next link, job 4, job 5]

  - name: resolve-with-promise
    rule: Resolving with a settled promise takes two jobs more than resolving with a value.
    standard: ECMAScript
    script: |
      new Promise((resolve) => resolve(Promise.resolve())).then(() => console.log('promise'));
      new Promise((resolve) => resolve(1)).then(() => console.log('value'));
      let ruler = Promise.resolve();
      for (let job = 1; job <= 4; job++) ruler = ruler.then(() => console.log('job ' + job));
    expect:
      - profiles: node18..
        orders:
          - [value, job 1, job 2, promise, job 3, job 4]

  - name: resolve-keeps-native-promise
    rule: Promise.resolve returns a native promise as it is, at no cost in jobs.
    standard: ECMAScript
    script: |
      const inner = Promise.resolve();
      console.log('same ' + (Promise.resolve(inner) === inner));
      Promise.resolve(inner).then(() => console.log('then'));
      let ruler = Promise.resolve();
      for (let job = 1; job <= 2; job++) ruler = ruler.then(() => console.log('job ' + job));
    expect:
      - profiles: node18..
        orders:
          - [same true, then, job 1, job 2]

  - name: reject-does-not-unwrap
    rule: Rejecting with a promise does not wait for that promise.
    standard: ECMAScript
    script: |
      const pending = new Promise(() => {});
      Promise.reject(pending).catch((reason) =>
        console.log('reason is the promise ' + (reason === pending)),
      );
      let ruler = Promise.resolve();
      for (let job = 1; job <= 2; job++) ruler = ruler.then(() => console.log('job ' + job));
    expect:
      - profiles: node18..
        orders:
          - [reason is the promise true, job 1, job 2]

  - name: then-is-read-now-called-later
    rule: A thenable's then is read during resolve, and called in a job of its own.
    standard: ECMAScript
    script: |
      Promise.resolve({
        get then() {
          console.log('read');
          return (resolve) => {
            console.log('called');
            resolve();
          };
        },
      }).then(() => console.log('fulfilled'));
      console.log('end');
      let ruler = Promise.resolve();
      for (let job = 1; job <= 2; job++) ruler = ruler.then(() => console.log('job ' + job));
    expect:
      - profiles: node18..
        orders:
          - [read, end, called, job 1, fulfilled, job 2]

  - name: then-getter-throws
    rule: A then getter that throws rejects the promise at once, with no job between.
    standard: ECMAScript
    script: |
      Promise.resolve({ get then() { throw 'thrown'; } }).catch((reason) => console.log(reason));
      let ruler = Promise.resolve();
      for (let job = 1; job <= 2; job++) ruler = ruler.then(() => console.log('job ' + job));
    expect:
      - profiles: node18..
        orders:
          - [thrown, job 1, job 2]

  - name: thenable-settles-once
    rule: A thenable's second answer and its later throw are both ignored.
    standard: ECMAScript
    script: |
      Promise.resolve({
        then(resolve, reject) {
          resolve('first');
          reject('second');
          throw 'third';
        },
      }).then(
        (value) => console.log('fulfilled ' + value),
        (reason) => console.log('rejected ' + reason),
      );
    expect:
      - profiles: node18..
        orders:
          - [fulfilled first]

  - name: nested-thenables
    rule: Each level of nested thenables costs one job.
    standard: ECMAScript
    script: |
      const wrap = (value) => ({ then: (resolve) => resolve(value) });
      Promise.resolve(wrap(wrap(wrap('value')))).then((value) => console.log(value));
      let ruler = Promise.resolve();
      for (let job = 1; job <= 5; job++) ruler = ruler.then(() => console.log('job ' + job));
    expect:
      - profiles: node18..
        orders:
          - [job 1, job 2, job 3, value, job 4, job 5]

  - name: resolved-is-locked-in
    rule: A promise that follows a pending promise can no longer be rejected.
    standard: ECMAScript
    script: |
      let open;
      const inner = new Promise((resolve) => (open = resolve));
      new Promise((resolve, reject) => {
        resolve(inner);
        reject('late');
      }).then(
        (value) => console.log('fulfilled ' + value),
        (reason) => console.log('rejected ' + reason),
      );
      Promise.resolve()
        .then(() => console.log('job'))
        .then(() => open('inner'));
    expect:
      - profiles: node18..
        orders:
          - [job, fulfilled inner]

  - name: self-resolution
    rule: A handler that returns its own promise rejects it with a TypeError.
    standard: ECMAScript
    script: |
      const cycle = Promise.resolve().then(() => cycle);
      cycle.catch((error) => console.log(error.name));
      let ruler = Promise.resolve();
      for (let job = 1; job <= 3; job++) ruler = ruler.then(() => console.log('job ' + job));
    expect:
      - profiles: node18..
        orders:
          - [job 1, TypeError, job 2, job 3]

  - name: adoption-calls-patched-then
    rule: Resolving with a native promise calls that promise's own then, in a job.
    standard: ECMAScript
    script: |
      const inner = Promise.resolve();
      inner.then = function (...handlers) {
        console.log('patched then');
        return Promise.prototype.then.apply(this, handlers);
      };
      new Promise((resolve) => resolve(inner)).then(() => console.log('fulfilled'));
      console.log('end');
    expect:
      - profiles: node18..
        orders:
          - [end, patched then, fulfilled]

  - name: finally-costs-two-more
    rule: A value takes two jobs more to pass a finally than to pass a then.
    standard: ECMAScript
    script: |
      Promise.resolve('value')
        .finally(() => console.log('finally'))
        .then((value) => console.log(value));
      let ruler = Promise.resolve();
      for (let job = 1; job <= 5; job++) ruler = ruler.then(() => console.log('job ' + job));
    expect:
      - profiles: node18..
        orders:
          - [finally, job 1, job 2, job 3, value, job 4, job 5]

  - name: finally-waits-and-keeps-reason
    rule: finally waits for the promise that its callback returns, and then passes on the first reason.
    standard: ECMAScript
    script: |
      Promise.reject('reason')
        .finally(() =>
          Promise.resolve()
            .then(() => console.log('clean 1'))
            .then(() => console.log('clean 2')),
        )
        .catch((reason) => console.log(reason));
      let ruler = Promise.resolve();
      for (let job = 1; job <= 6; job++) ruler = ruler.then(() => console.log('job ' + job));
    expect:
      - profiles: node18..
        orders:
          - [job 1, clean 1, job 2, clean 2, job 3, job 4, job 5, reason, job 6]

  - name: finally-throw-replaces
    rule: A throw in finally replaces the outcome within one job.
    standard: ECMAScript
    script: |
      Promise.resolve('value')
        .finally(() => {
          throw 'thrown';
        })
        .catch((reason) => console.log(reason));
      let ruler = Promise.resolve();
      for (let job = 1; job <= 3; job++) ruler = ruler.then(() => console.log('job ' + job));
    expect:
      - profiles: node18..
        orders:
          - [job 1, thrown, job 2, job 3]

  - name: all-of-nothing
    rule: Promise.all of nothing is fulfilled at once, where one plain value costs a job.
    standard: ECMAScript
    script: |
      Promise.all([1]).then(() => console.log('one value'));
      Promise.all([]).then(() => console.log('nothing'));
      let ruler = Promise.resolve();
      for (let job = 1; job <= 2; job++) ruler = ruler.then(() => console.log('job ' + job));
    expect:
      - profiles: node18..
        orders:
          - [nothing, job 1, one value, job 2]

  - name: all-keeps-input-order
    rule: Promise.all lists values in the order of its input, one job after the last has come.
    standard: ECMAScript
    script: |
      const slow = Promise.resolve().then(() => {}).then(() => 'slow');
      Promise.all([slow, 'fast']).then((values) => console.log(values.join(' ')));
      let ruler = Promise.resolve();
      for (let job = 1; job <= 5; job++) ruler = ruler.then(() => console.log('job ' + job));
    expect:
      - profiles: node18..
        orders:
          - [job 1, job 2, job 3, slow fast, job 4, job 5]

  - name: all-rejects-early
    rule: Promise.all rejects at the first rejection, and the other work goes on.
    standard: ECMAScript
    script: |
      const slow = Promise.resolve()
        .then(() => {})
        .then(() => {})
        .then(() => console.log('slow done'));
      Promise.all([slow, Promise.reject('reason')]).catch((reason) => console.log(reason));
    expect:
      - profiles: node18..
        orders:
          - [reason, slow done]

  - name: all-iterates-at-once
    rule: Promise.all takes its whole input before it returns, and turns a throw there into a rejection.
    standard: ECMAScript
    script: |
      function* input() {
        console.log('first');
        yield 1;
        console.log('second');
        throw 'thrown';
      }
      Promise.all(input()).catch((reason) => console.log(reason));
      console.log('end');
    expect:
      - profiles: node18..
        orders:
          - [first, second, end, thrown]

  - name: all-settled-waits
    rule: Promise.allSettled waits past a rejection for the slowest input.
    standard: ECMAScript
    script: |
      const slow = Promise.resolve().then(() => {}).then(() => console.log('slow done'));
      Promise.allSettled([Promise.reject(1), slow]).then((results) => {
        console.log(results.map((result) => result.status).join(' '));
      });
      let ruler = Promise.resolve();
      for (let job = 1; job <= 4; job++) ruler = ruler.then(() => console.log('job ' + job));
    expect:
      - profiles: node18..
        orders:
          - [job 1, slow done, job 2, job 3, rejected fulfilled, job 4]

  - name: race-tie
    rule: Among inputs that are already settled, Promise.race takes the first in the list, even against a plain value.
    standard: ECMAScript
    script: |
      Promise.race([new Promise(() => {}), Promise.reject('promise'), 'value']).then(
        (value) => console.log('fulfilled ' + value),
        (reason) => console.log('rejected ' + reason),
      );
    expect:
      - profiles: node18..
        orders:
          - [rejected promise]

  - name: race-thenable-loses
    rule: In Promise.race a thenable that answers at once loses to a later native promise.
    standard: ECMAScript
    script: |
      const thenable = { then: (resolve) => resolve('thenable') };
      Promise.race([thenable, Promise.resolve('native')]).then((value) => console.log(value));
    expect:
      - profiles: node18..
        orders:
          - [native]

  - name: race-of-nothing
    rule: Promise.race of nothing stays pending, where Promise.any of nothing is rejected at once.
    standard: ECMAScript
    script: |
      Promise.race([]).finally(() => console.log('race'));
      Promise.any([]).catch((error) => console.log('any ' + error.name));
      let ruler = Promise.resolve();
      for (let job = 1; job <= 2; job++) ruler = ruler.then(() => console.log('job ' + job));
    expect:
      - profiles: node18..
        orders:
          - [any AggregateError, job 1, job 2]

  - name: any-skips-rejections
    rule: Promise.any passes over earlier rejections, and takes the first value.
    standard: ECMAScript
    script: |
      const slow = Promise.resolve().then(() => 'slow');
      Promise.any([Promise.reject('fast'), slow]).then((value) => console.log(value));
      let ruler = Promise.resolve();
      for (let job = 1; job <= 4; job++) ruler = ruler.then(() => console.log('job ' + job));
    expect:
      - profiles: node18..
        orders:
          - [job 1, job 2, slow, job 3, job 4]

  - name: any-keeps-input-order
    rule: Promise.any lists its reasons in the order of its input, not of rejection.
    standard: ECMAScript
    script: |
      const slow = Promise.resolve().then(() => {
        throw 'slow';
      });
      Promise.any([slow, Promise.reject('fast')]).catch((error) =>
        console.log(error.errors.join(' ')),
      );
    expect:
      - profiles: node18..
        orders:
          - [slow fast]

  - name: async-body-starts-at-once
    rule: An async function runs in its caller up to its first await, whose operand is evaluated there too.
    standard: ECMAScript
    script: |
      async function run() {
        console.log('body');
        await console.log('operand');
        console.log('resumed');
      }
      run();
      console.log('caller');
    expect:
      - profiles: node18..
        orders:
          - [body, operand, caller, resumed]

  - name: async-return-value
    rule: An async function that returns a plain value has a promise that is already fulfilled.
    standard: ECMAScript
    script: |
      (async () => 'returned')().then((value) => console.log(value));
      let ruler = Promise.resolve();
      for (let job = 1; job <= 2; job++) ruler = ruler.then(() => console.log('job ' + job));
    expect:
      - profiles: node18..
        orders:
          - [returned, job 1, job 2]

  - name: async-parameter-throw
    rule: A throw in a default parameter of an async function is a rejection, and the caller goes on.
    standard: ECMAScript
    script: |
      const fail = () => {
        throw 'thrown';
      };
      (async (value = fail()) => console.log('never ' + value))().catch((reason) =>
        console.log(reason),
      );
      console.log('caller');
    expect:
      - profiles: node18..
        orders:
          - [caller, thrown]

  - name: await-rejection
    rule: Awaiting a rejected promise throws one job later.
    standard: ECMAScript
    script: |
      (async () => {
        try {
          await Promise.reject('caught');
        } catch (reason) {
          console.log(reason);
        }
      })();
      console.log('end');
      let ruler = Promise.resolve();
      for (let job = 1; job <= 2; job++) ruler = ruler.then(() => console.log('job ' + job));
    expect:
      - profiles: node18..
        orders:
          - [end, caught, job 1, job 2]

  - name: await-ignores-patched-then
    rule: await does not call the then of a native promise.
    standard: ECMAScript
    script: |
      const promise = Promise.resolve('value');
      promise.then = () => console.log('patched then');
      (async () => console.log(await promise))();
      let ruler = Promise.resolve();
      for (let job = 1; job <= 2; job++) ruler = ruler.then(() => console.log('job ' + job));
    expect:
      - profiles: node18..
        orders:
          - [value, job 1, job 2]

  - name: await-subclass
    rule: Awaiting a promise of a subclass wraps it, which takes three jobs.
    standard: ECMAScript
    script: |
      class Task extends Promise {}
      (async () => {
        await Task.resolve();
        console.log('resumed');
      })();
      let ruler = Promise.resolve();
      for (let job = 1; job <= 4; job++) ruler = ruler.then(() => console.log('job ' + job));
    expect:
      - profiles: node18..
        orders:
          - [job 1, job 2, resumed, job 3, job 4]

  - name: await-depth
    rule: Each level of async functions that await one another adds one job.
    standard: ECMAScript
    script: |
      const inner = async () => { await 0; };
      const middle = async () => { await inner(); };
      (async () => {
        await middle();
        console.log('outer');
      })();
      let ruler = Promise.resolve();
      for (let job = 1; job <= 4; job++) ruler = ruler.then(() => console.log('job ' + job));
    expect:
      - profiles: node18..
        orders:
          - [job 1, job 2, outer, job 3, job 4]

  - name: return-await-is-caught
    rule: A try block catches a rejection that is returned with await, and not one that is returned without.
    standard: ECMAScript
    script: |
      async function bare() {
        try {
          return Promise.reject('bare');
        } catch {
          console.log('bare caught inside');
        }
      }
      async function awaited() {
        try {
          return await Promise.reject('awaited');
        } catch {
          console.log('awaited caught inside');
        }
      }
      bare().catch(() => console.log('bare caught outside'));
      awaited();
    expect:
      - profiles: node18..
        orders:
          - [awaited caught inside, bare caught outside]

  - name: await-in-finally
    rule: An await in a finally block holds back the value that was already returned.
    standard: ECMAScript
    script: |
      (async () => {
        try {
          return 'returned';
        } finally {
          await 0;
          console.log('finally');
        }
      })().then((value) => console.log(value));
      let ruler = Promise.resolve();
      for (let job = 1; job <= 3; job++) ruler = ruler.then(() => console.log('job ' + job));
    expect:
      - profiles: node18..
        orders:
          - [finally, job 1, returned, job 2, job 3]

  - name: operand-is-read-before-await
    rule: In `total += await x` the variable is read before the wait, so a change in between is lost.
    standard: ECMAScript
    script: |
      let total = 1;
      (async () => {
        total += await 10;
        console.log('total ' + total);
      })();
      total = 100;
    expect:
      - profiles: node18..
        orders:
          - [total 11]

  - name: awaits-in-arguments
    rule: Awaits among a call's arguments run from left to right, each after the last has resumed.
    standard: ECMAScript
    script: |
      const step = (label) => console.log(label);
      (async () => Array.of(await step('left'), await step('right'), step('last')))();
      let ruler = Promise.resolve();
      for (let job = 1; job <= 2; job++) ruler = ruler.then(() => console.log('job ' + job));
    expect:
      - profiles: node18..
        orders:
          - [left, right, job 1, last, job 2]

  - name: generator-starts-in-next
    rule: An async generator's body starts inside the first call of next, not when it is made.
    standard: ECMAScript
    script: |
      async function* make() {
        console.log('body');
      }
      const generator = make();
      console.log('made');
      generator.next();
      console.log('after next');
    expect:
      - profiles: node18..
        orders:
          - [made, body, after next]

  - name: generator-yield-awaits
    rule: A yield in an async generator awaits its operand, which costs one job even for a plain value.
    standard: ECMAScript
    script: |
      async function* make() {
        yield 'yielded';
      }
      make().next().then(({ value }) => console.log(value));
      let ruler = Promise.resolve();
      for (let job = 1; job <= 3; job++) ruler = ruler.then(() => console.log('job ' + job));
    expect:
      - profiles: node18..
        orders:
          - [job 1, yielded, job 2, job 3]

  - name: generator-queues-requests
    rule: Calls of next on a busy async generator wait, and are answered in order.
    standard: ECMAScript
    script: |
      async function* make() {
        await 0;
        yield 'a';
        console.log('between');
        yield 'b';
      }
      const generator = make();
      for (const call of [1, 2, 3])
        generator.next().then(({ value }) => console.log(call + ' ' + value));
    expect:
      - profiles: node18..
        orders:
          - [between, "1 a", "2 b", "3 undefined"]

  - name: generator-return-operand
    rule: In an async generator `return undefined` awaits, and a bare `return` does not.
    standard: ECMAScript
    script: |
      async function* explicit() { return undefined; }
      async function* bare() { return; }
      explicit().next().then(() => console.log('explicit'));
      bare().next().then(() => console.log('bare'));
    expect:
      - profiles: node18..
        orders:
          - [bare, explicit]

  - name: generator-return-waits-its-turn
    rule: return on a running async generator waits for the pending next, and then runs the finally block.
    standard: ECMAScript
    script: |
      async function* make() {
        try {
          await 0;
          yield 'value';
          console.log('never');
        } finally {
          console.log('finally');
        }
      }
      const generator = make();
      generator.next().then(({ value }) => console.log(value));
      generator.return('returned').then(({ value }) => console.log(value));
    expect:
      - profiles: node18..
        orders:
          - [value, finally, returned]

  - name: generator-throw-before-start
    rule: throw on an async generator that has not started ends it without running its body.
    standard: ECMAScript
    script: |
      async function* make() {
        console.log('never');
      }
      const generator = make();
      generator.throw('thrown').catch((reason) => console.log(reason));
      generator.next().then(({ done }) => console.log('done ' + done));
      let ruler = Promise.resolve();
      for (let job = 1; job <= 2; job++) ruler = ruler.then(() => console.log('job ' + job));
    expect:
      - profiles: node18..
        orders:
          - [thrown, done true, job 1, job 2]

  - name: generator-yields-rejection
    rule: Yielding a rejected promise throws inside the async generator, at that yield.
    standard: ECMAScript
    script: |
      async function* make() {
        try {
          yield Promise.reject('reason');
        } catch (reason) {
          console.log('inside ' + reason);
          yield 'recovered';
        }
      }
      make().next().then(({ value }) => console.log(value));
    expect:
      - profiles: node18..
        orders:
          - [inside reason, recovered]

  - name: for-await-over-array
    rule: for await over an array takes two jobs for each element, and two to end.
    standard: ECMAScript
    script: |
      (async () => {
        for await (const value of ['a', 'b']) console.log(value);
        console.log('done');
      })();
      let ruler = Promise.resolve();
      for (let job = 1; job <= 6; job++) ruler = ruler.then(() => console.log('job ' + job));
    expect:
      - profiles: node18..
        orders:
          - [job 1, a, job 2, job 3, b, job 4, job 5, done, job 6]

  - name: for-await-does-not-unwrap
    rule: for await over an async iterator awaits each result, and not the value in it.
    standard: ECMAScript
    script: |
      const pending = new Promise(() => {});
      const source = {
        [Symbol.asyncIterator]: () => ({ next: () => ({ value: pending, done: false }) }),
      };
      (async () => {
        for await (const value of source) {
          console.log('got the promise ' + (value === pending));
          break;
        }
      })();
      let ruler = Promise.resolve();
      for (let job = 1; job <= 2; job++) ruler = ruler.then(() => console.log('job ' + job));
    expect:
      - profiles: node18..
        orders:
          - [got the promise true, job 1, job 2]

  - name: for-await-break-waits
    rule: A break out of for await waits for the iterator's return to finish.
    standard: ECMAScript
    script: |
      const iterator = {
        next: async () => ({ done: false }),
        async return() {
          console.log('closing');
          await 0;
          await 0;
          console.log('closed');
          return {};
        },
      };
      (async () => {
        for await (const value of { [Symbol.asyncIterator]: () => iterator }) break;
        console.log('after loop');
      })();
    expect:
      - profiles: node18..
        orders:
          - [closing, closed, after loop]

  - name: for-await-end-does-not-close
    rule: for await does not call return on an iterator that ended by itself.
    standard: ECMAScript
    script: |
      const iterator = {
        next: async () => ({ done: true }),
        return: async () => (console.log('return'), {}),
      };
      (async () => {
        for await (const value of { [Symbol.asyncIterator]: () => iterator }) console.log('never');
        console.log('after loop');
      })();
    expect:
      - profiles: node18..
        orders:
          - [after loop]

  - name: for-await-does-not-read-ahead
    rule: for await asks for the next value only when its body has finished.
    standard: ECMAScript
    script: |
      function* source() {
        for (const value of ['a', 'b']) {
          console.log('make ' + value);
          yield value;
        }
      }
      (async () => {
        for await (const value of source()) {
          await 0;
          console.log('used ' + value);
        }
      })();
    expect:
      - profiles: node18..
        orders:
          - [make a, used a, make b, used b]

  - name: then-builds-species-at-once
    rule: then calls the constructor of a subclass at once, before any handler runs.
    standard: ECMAScript
    script: |
      class Task extends Promise {
        constructor(executor) {
          super(executor);
          console.log('constructed');
        }
      }
      const task = new Task((resolve) => resolve());
      task.then(() => console.log('handler'));
      console.log('end');
    expect:
      - profiles: node18..
        orders:
          - [constructed, constructed, end, handler]

  - name: foreign-constructor-is-wrapped
    rule: Promise.resolve wraps a native promise whose constructor property was changed.
    standard: ECMAScript
    script: |
      const promise = Promise.resolve();
      promise.constructor = Object;
      Promise.resolve(promise).then(() => console.log('wrapped'));
      let ruler = Promise.resolve();
      for (let job = 1; job <= 4; job++) ruler = ruler.then(() => console.log('job ' + job));
    expect:
      - profiles: node18..
        orders:
          - [job 1, job 2, wrapped, job 3, job 4]

  - name: long-chain-is-not-cut
    rule: Ten thousand jobs in a row run to their end, with no limit and no growth of the stack.
    standard: ECMAScript
    script: |
      let count = 0;
      function step() {
        if (++count < 10000) Promise.resolve().then(step);
        else console.log('count ' + count);
      }
      step();
      console.log('end');
    expect:
      - profiles: node18..
        orders:
          - [end, count 10000]
