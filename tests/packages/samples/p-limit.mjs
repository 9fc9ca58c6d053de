import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';

const limit = pLimit(2);
const job = (name, ms) => limit(async () => (await sleep(ms), console.log(name, limit.pendingCount)));
await Promise.all([job('slow', 5), job('quick', 2), job('waiting', 2)]);
console.log('active', limit.activeCount);
