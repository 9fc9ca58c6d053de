import { setTimeout as sleep } from 'node:timers/promises';
import pMap, { pMapIterable, pMapSkip } from 'p-map';

const work = async (ms) => (await sleep(ms), console.log('did', ms), ms === 1 ? pMapSkip : ms);
console.log(await pMap([4, 1, 2], work, { concurrency: 2 }));
for await (const each of pMapIterable([1, 2], async (n) => n * 2, { concurrency: 1 })) console.log(each);
await pMap([1, 2], () => Promise.reject(new Error('no')), { stopOnError: false }).catch((error) =>
  console.log(error.name, error.errors.length),
);
