// Date, performance.now and process.hrtime.
import { currentHolder } from './replace.js';
import type { Holder, Replacements } from './replace.js';

const NS_PER_SECOND = 1_000_000_000n;

function dateNow({ loop, dateMs }: Holder): number {
  return dateMs + Math.floor(loop.now());
}

function hrtimeNs({ loop, hrtimeNs: startNs }: Holder): bigint {
  return startNs + BigInt(Math.round(loop.now() * 1e6));
}

function hrtime(holder: Holder, [seconds, nanoseconds]: [number, number] = [0, 0]): number[] {
  const passed = hrtimeNs(holder) - BigInt(seconds) * NS_PER_SECOND - BigInt(nanoseconds);
  return [Number(passed / NS_PER_SECOND), Number(passed % NS_PER_SECOND)];
}

export function divertClocks(replacements: Replacements): void {
  replacements.divert(performance, 'now', ({ loop, performanceMs }) => performanceMs + loop.now());
  replacements.divert(process.hrtime, 'bigint', hrtimeNs);
  replacements.divert(process, 'hrtime', hrtime);
  replacements.divert(Date, 'now', dateNow);
  // A proxy, so that dates from before and after are instances of the same class.
  const standIn = new Proxy(Date, {
    apply(RealDate) {
      const holder = currentHolder();
      return holder ? String(new RealDate(dateNow(holder))) : RealDate();
    },
    construct(RealDate, values, target) {
      const holder = values.length === 0 && currentHolder();
      return Reflect.construct(RealDate, holder ? [dateNow(holder)] : values, target) as Date;
    },
  });
  replacements.set(Date.prototype, 'constructor', standIn);
  replacements.set(globalThis, 'Date', standIn);
}
