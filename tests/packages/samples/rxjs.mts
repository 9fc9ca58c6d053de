import { asapScheduler, concatMap, lastValueFrom, map, merge, observeOn, of, take, timeout, timer, toArray } from 'rxjs';
import type { Observable } from 'rxjs';

const steps: Observable<string> = of(1, 2).pipe(concatMap((n: number) => timer(2).pipe(map(() => `step ${n}`))));
const deadline = timer(5).pipe(map(() => 'deadline'));
const soon = of('soon').pipe(observeOn(asapScheduler));
console.log(await lastValueFrom(merge(steps, deadline, soon).pipe(take(4), toArray())));
await lastValueFrom(timer(1000).pipe(timeout(1))).catch((error: Error) => console.log(error.name));
