version: 1
topic: module-loading
cases:
  - name: imports-run-first
    rule: Imports are evaluated before the importer's first statement, depth first and in source order.
    standard: ECMAScript
    entry: main.mjs
    script: |
      console.log('main');
      import './a.mjs';
      import './b.mjs';
    files:
      a.mjs: |
        import './leaf.mjs';
        console.log('a');
      b.mjs: |
        console.log('b');
      leaf.mjs: |
        console.log('leaf');
    expect:
      - profiles: node18..
        orders:
          - [leaf, a, b, main]

  - name: shared-import-runs-once
    rule: A module that two others import runs once, before the first of them.
    standard: ECMAScript
    entry: main.mjs
    script: |
      import './a.mjs';
      import './b.mjs';
    files:
      a.mjs: |
        import './shared.mjs';
        console.log('a');
      b.mjs: |
        import './shared.mjs';
        console.log('b');
      shared.mjs: |
        console.log('shared');
    expect:
      - profiles: node18..
        orders:
          - [shared, a, b]

  - name: no-jobs-between-modules
    rule: No promise job runs between the modules of a graph that has no await.
    standard: ECMAScript
    entry: main.mjs
    script: |
      import './a.mjs';
      console.log('main');
    files:
      a.mjs: |
        Promise.resolve().then(() => console.log('job'));
        console.log('a');
    expect:
      - profiles: node18..
        orders:
          - [a, main, job]

  - name: cycle-runs-deepest-first
    rule: In a cycle the imported module runs first, and can call the importer's functions but not read its constants.
    standard: ECMAScript
    entry: main.mjs
    script: |
      import './a.mjs';
      export function hoisted() {
        return 'hoisted';
      }
      export const late = 1;
      console.log('main');
    files:
      a.mjs: |
        import { hoisted, late } from './main.mjs';
        console.log(hoisted());
        try {
          console.log('late ' + late);
        } catch (error) {
          console.log(error.name);
        }
    expect:
      - profiles: node18..
        orders:
          - [hoisted, ReferenceError, main]

  - name: await-holds-importer
    rule: A module's top-level await holds back its importer, through a turn of the loop.
    entry: main.mjs
    script: |
      import './a.mjs';
      console.log('main');
    files:
      a.mjs: |
        console.log('a starts');
        await new Promise((resolve) => setTimeout(resolve, 1));
        console.log('a ends');
    expect:
      - profiles: node18..
        orders:
          - [a starts, a ends, main]

  - name: await-does-not-hold-sibling
    rule: A module's top-level await does not hold back a sibling that is imported after it.
    standard: ECMAScript
    entry: main.mjs
    script: |
      import './a.mjs';
      import './b.mjs';
      console.log('main');
    files:
      a.mjs: |
        console.log('a starts');
        await 0;
        console.log('a ends');
      b.mjs: |
        console.log('b');
    expect:
      - profiles: node18..
        orders:
          - [a starts, b, a ends, main]

  - name: awaiting-siblings-take-turns
    rule: Two sibling modules with top-level awaits take turns, and the importer waits for both.
    standard: ECMAScript
    entry: main.mjs
    script: |
      import './a.mjs';
      import './b.mjs';
      console.log('main');
    files:
      a.mjs: |
        for (const step of [1, 2, 3]) console.log('a' + (await step));
      b.mjs: |
        for (const step of [1, 2]) console.log('b' + (await step));
    expect:
      - profiles: node18..
        orders:
          - [a1, b1, a2, b2, a3, main]

  - name: sibling-waits-for-shared-await
    rule: A sibling that imports a module which is already awaiting waits for it too.
    standard: ECMAScript
    entry: main.mjs
    script: |
      import './slow.mjs';
      import './b.mjs';
    files:
      b.mjs: |
        import { value } from './slow.mjs';
        console.log('b sees ' + value);
      slow.mjs: |
        await 0;
        export const value = 'ready';
    expect:
      - profiles: node18..
        orders:
          - [b sees ready]

  - name: waiting-importers-keep-order
    rule: Modules that wait for one await run in the order that they would have had without it, with no job between.
    standard: ECMAScript
    entry: main.mjs
    script: |
      import './a.mjs';
      import './b.mjs';
      console.log('main');
    files:
      a.mjs: |
        import './middle.mjs';
        console.log('a');
      b.mjs: |
        import './slow.mjs';
        console.log('b');
      middle.mjs: |
        import './slow.mjs';
        Promise.resolve().then(() => console.log('job'));
        console.log('middle');
      slow.mjs: |
        await 0;
    expect:
      - profiles: node18..
        orders:
          - [middle, a, b, main, job]

  - name: unreached-await-still-defers
    rule: A top-level await that is never reached still makes the importer wait for a job.
    standard: ECMAScript
    entry: main.mjs
    script: |
      import './a.mjs';
      console.log('main');
    files:
      a.mjs: |
        Promise.resolve().then(() => console.log('job'));
        if (false) await 0;
    expect:
      - profiles: node18..
        orders:
          - [job, main]

  - name: await-in-cycle
    rule: In a cycle, the module that was entered first waits for the other's top-level await.
    standard: ECMAScript
    entry: main.mjs
    script: |
      import './a.mjs';
      console.log('main');
    files:
      a.mjs: |
        import './b.mjs';
        console.log('a');
      b.mjs: |
        import './a.mjs';
        console.log('b starts');
        await 0;
        console.log('b ends');
    expect:
      - profiles: node18..
        orders:
          - [b starts, b ends, a, main]

  - name: await-resumes-in-callback
    rule: After awaiting an immediate, a module goes on inside that immediate's drain, so promise jobs beat ticks.
    entry: main.mjs
    script: |
      setImmediate(() => console.log('first immediate'));
      const turn = new Promise((resolve) => setImmediate(resolve));
      setImmediate(() => console.log('last immediate'));
      await turn;
      process.nextTick(() => console.log('tick'));
      Promise.resolve().then(() => console.log('promise'));
    expect:
      - profiles: node18..
        orders:
          - [first immediate, promise, tick, last immediate]

  - name: bindings-are-live
    rule: An importer sees a later change of an exported variable, but not of a default expression.
    entry: main.mjs
    script: |
      import first, { count } from './a.mjs';
      console.log(count + ' ' + first);
      await new Promise((resolve) => setImmediate(resolve));
      console.log(count + ' ' + first);
    files:
      a.mjs: |
        export let count = 0;
        export default count;
        setImmediate(() => count++);
    expect:
      - profiles: node18..
        orders:
          - ["0 0", "1 0"]

  - name: dynamic-import-is-deferred
    rule: import() does not evaluate its module before the calling script has ended.
    script: |
      import('./a.mjs').then(() => console.log('imported'));
      console.log('end');
    files:
      a.mjs: |
        console.log('a');
    expect:
      - profiles: [node18, node22..]
        partial: true
        schedules: 1
        orders:
          - [end, a, imported]
      - profiles: node20
        partial: true
        schedules: 5
        orders:
          - [end, a, imported]

  - name: dynamic-imports-share-await
    rule: Two import() calls of one module both wait for its top-level await.
    entry: main.mjs
    script: |
      const load = () => import('./a.mjs').then(({ state }) => console.log(state));
      load();
      load();
    files:
      a.mjs: |
        export let state = 'early';
        console.log('a starts');
        await new Promise((resolve) => setTimeout(resolve, 2));
        state = 'ready';
    expect:
      - profiles: [node18, node22..]
        partial: true
        schedules: 1
        orders:
          - [a starts, ready, ready]
      - profiles: node20
        partial: true
        schedules: 5
        orders:
          - [a starts, ready, ready]

  - name: dynamic-import-joins-awaiting-module
    rule: A module that import() loads waits for a dependency that an earlier import() left awaiting.
    entry: main.mjs
    script: |
      await new Promise((started) => {
        globalThis.started = started;
        import('./slow.mjs');
      });
      await import('./b.mjs');
      console.log('main');
    files:
      b.mjs: |
        import './release.mjs';
        import { value } from './slow.mjs';
        console.log('b sees ' + value);
      release.mjs: |
        setImmediate(globalThis.release);
      slow.mjs: |
        await new Promise((release) => {
          globalThis.release = release;
          globalThis.started();
        });
        export const value = 'ready';
    expect:
      - profiles: [node18, node22..]
        partial: true
        schedules: 1
        orders:
          - [b sees ready, main]
      - profiles: node20
        partial: true
        schedules: 5
        orders:
          - [b sees ready, main]

  - name: dynamic-import-cycle-deadlocks
    rule: Awaiting the import() of a module that imports the awaiting one never ends, and the exit code is 13.
    entry: main.mjs
    script: |
      console.log('before');
      await import('./a.mjs');
      console.log('never');
    files:
      a.mjs: |
        import './main.mjs';
        console.log('a');
    expect:
      - profiles: [node18, node22..]
        partial: true
        schedules: 1
        orders:
          - {lines: [before], exit_code: 13}
      - profiles: node20
        partial: true
        schedules: 5
        orders:
          - {lines: [before], exit_code: 13}

  - name: throw-stops-graph
    rule: A module that throws stops its later siblings and its importer, and rejects the import().
    script: |
      import('./graph.mjs').catch((error) => console.log(error.message));
    files:
      graph.mjs: |
        import './a.mjs';
        import './b.mjs';
        console.log('graph');
      a.mjs: |
        console.log('a');
        throw new Error('thrown');
      b.mjs: |
        console.log('b');
    expect:
      - profiles: [node18, node22..]
        partial: true
        schedules: 1
        orders:
          - [a, thrown]
      - profiles: node20
        partial: true
        schedules: 5
        orders:
          - [a, thrown]

  - name: late-throw-spares-sibling
    rule: A throw after a top-level await stops the importer, but the sibling has run by then.
    script: |
      import('./graph.mjs').catch((error) => console.log(error.message));
    files:
      graph.mjs: |
        import './a.mjs';
        import './b.mjs';
        console.log('graph');
      a.mjs: |
        await 0;
        throw new Error('thrown');
      b.mjs: |
        console.log('b');
    expect:
      - profiles: [node18, node22..]
        partial: true
        schedules: 1
        orders:
          - [b, thrown]
      - profiles: node20
        partial: true
        schedules: 5
        orders:
          - [b, thrown]

  - name: failure-is-remembered
    rule: A module that threw is not run again, and a second import() gets the same error.
    entry: main.mjs
    script: |
      const first = await import('./a.mjs').catch((error) => error);
      const second = await import('./a.mjs').catch((error) => error);
      console.log('same ' + (first === second));
    files:
      a.mjs: |
        console.log('a');
        throw new Error('x');
    expect:
      - profiles: [node18, node22..]
        partial: true
        schedules: 1
        orders:
          - [a, same true]
      - profiles: node20
        partial: true
        schedules: 5
        orders:
          - [a, same true]

  - name: link-error-runs-nothing
    rule: A missing export fails the whole graph before any of its modules runs.
    unmodelled: true
    script: |
      import('./graph.mjs').catch((error) => console.log(error.name));
    files:
      graph.mjs: |
        import './a.mjs';
        import { missing } from './a.mjs';
      a.mjs: |
        console.log('a');
    expect:
      - profiles: [node18, node22..]
        schedules: 1
        orders:
          - [SyntaxError]
      - profiles: node20
        schedules: 5
        orders:
          - [SyntaxError]

  - name: exported-then-is-called
    rule: import() calls a then function that the module exports, and is fulfilled with its answer.
    script: |
      import('./a.mjs').then((value) => console.log(value));
    files:
      a.mjs: |
        export function then(resolve) {
          console.log('then');
          resolve('answer');
        }
    expect:
      - profiles: node22..
        partial: true
        schedules: 1
        orders:
          - [then, answer]

  - name: rejected-await-is-uncaught
    rule: A rejected top-level await of the entry is an uncaught exception, and unhandledRejection is not emitted.
    entry: main.mjs
    script: |
      for (const name of ['unhandledRejection', 'uncaughtException']) {
        process.on(name, () => console.log(name));
      }
      await Promise.reject(new Error('x'));
      console.log('never');
    expect:
      - profiles: [node18, node22..]
        partial: true
        schedules: 1
        orders:
          - [uncaughtException]
      - profiles: node20
        partial: true
        schedules: 5
        orders:
          - [uncaughtException]

  - name: before-exit-can-settle-await
    rule: beforeExit is emitted while a top-level await is stuck, and can still settle it.
    entry: main.mjs
    script: |
      await new Promise((resolve) => {
        process.once('beforeExit', () => {
          console.log('beforeExit');
          setImmediate(resolve);
        });
      });
      console.log('resumed');
    expect:
      - profiles: node18..
        orders:
          - [beforeExit, resumed]

  - name: stuck-dynamic-import-exits-cleanly
    rule: A top-level await that never settles outside the entry's own graph leaves the exit code at 0.
    script: |
      import('./a.mjs').then(() => console.log('never'));
    files:
      a.mjs: |
        console.log('a');
        await new Promise(() => {});
    expect:
      - profiles: [node18, node22..]
        partial: true
        schedules: 1
        orders:
          - [a]
      - profiles: node20
        partial: true
        schedules: 5
        orders:
          - [a]

  - name: commonjs-keeps-its-place
    rule: An imported CommonJS file runs at its place among the imports.
    entry: main.mjs
    script: |
      import './a.mjs';
      import './b.cjs';
      import './c.mjs';
    files:
      a.mjs: |
        console.log('a');
      b.cjs: |
        console.log('b');
      c.mjs: |
        console.log('c');
    expect:
      - profiles: node18
        partial: true
        schedules: 1
        orders:
          - [a, b, c]
      - profiles: node20
        partial: true
        schedules: 5
        orders:
          - [a, b, c]
      - profiles: node22..
        orders:
          - [a, b, c]

  - name: require-cycle-sees-part
    rule: require runs a file at once with no tick in between, and in a cycle gives the exports so far.
    script: |
      process.nextTick(() => console.log('tick'));
      exports.state = 'early';
      require('./a.cjs');
      exports.state = 'late';
      console.log('end');
    files:
      a.cjs: |
        console.log('a sees ' + require('./main.cjs').state);
    expect:
      - profiles: node18..
        orders:
          - [a sees early, end, tick]

  - name: require-retries-after-throw
    rule: A CommonJS file that threw is run again by the next require.
    script: |
      for (const attempt of [1, 2]) {
        try {
          require('./a.cjs');
        } catch {
          console.log('caught ' + attempt);
        }
      }
    files:
      a.cjs: |
        console.log('a');
        throw new Error('x');
    expect:
      - profiles: node18..
        orders:
          - [a, caught 1, a, caught 2]

  - name: require-of-module-drains-nothing
    rule: require of an ES module evaluates it at once, and runs no promise job.
    script: |
      Promise.resolve().then(() => console.log('earlier job'));
      require('./a.mjs');
      console.log('end');
    files:
      a.mjs: |
        Promise.resolve().then(() => console.log('job of a'));
        console.log('a');
    expect:
      - profiles: node22..
        orders:
          - [a, end, earlier job, job of a]

  - name: require-refuses-await
    rule: require of a module with a top-level await throws before any of it runs.
    unmodelled: true
    script: |
      try {
        require('./a.mjs');
      } catch (error) {
        console.log(error.code);
      }
    files:
      a.mjs: |
        console.log('a');
        await 0;
    expect:
      - profiles: node22..
        schedules: 1
        orders:
          - [ERR_REQUIRE_ASYNC_MODULE]
