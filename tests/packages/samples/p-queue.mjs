import { setTimeout as sleep } from 'node:timers/promises';
import PQueue from 'p-queue';

const queue = new PQueue({ concurrency: 1 });
const twoSteps = async () => (await sleep(2), await sleep(2), 'in time');
queue.add(twoSteps, { timeout: 5 }).then(console.log, (error) => console.log(error.name));
queue.add(() => console.log('low'));
queue.add(() => console.log('high'), { priority: 1 });
const controller = new AbortController();
queue.add(() => console.log('never'), { signal: controller.signal }).catch((error) => console.log(error.name));
controller.abort();
await queue.onIdle();
console.log('idle', queue.size);
