import { timeline } from '#page/data.js';
import { button, html, panel } from '#page/dom.js';
import { count, number, printable } from '#page/words.js';

/** @param {Side} side */
function describeSearch(side) {
  if (side.kind === 'history') return 'What the loop has run. Other orders were not searched.';
  if (side.kind === 'failures')
    return 'The usual run, and one for each failure. There may be more.';
  const { maxStallMs } = timeline;
  const found = side.orders.filter((order) => order.explored).length;
  const orders = count(found, 'order');
  if (side.incomplete) return `${orders} so far. The search is ${side.incomplete}`;
  if (!side.exhaustive) return `${orders} within ${maxStallMs} ms of stall; more may allow others.`;
  return found === 1 ? 'This order is guaranteed.' : `${orders}; no other is possible.`;
}

/**
 * @param {Order} order
 * @param {Side} side
 */
export function describeStall({ explored, witness, stallMs, stallIsLeast }, side) {
  if (side.kind === 'history') return 'the loop’s history';
  if (!explored) return witness ? 'the given witness' : 'the plain run';
  if (stallMs === 0) return 'no stall';
  return `${stallIsLeast ? '' : 'at most '}${number(stallMs)} ms of stall`;
}

/** @param {ExcerptRow} row */
function drawRow(row) {
  if ('skipped' in row) return html('span', '', `… ${count(row.skipped, 'line')} …`);
  return html('code', row.differs ? 'differs' : '', printable(row.text));
}

/**
 * @param {Order} order
 * @param {Side} side
 */
function drawResult({ test, excerpt, exitCode, trace }, { kind, orders }) {
  // What a test runner prints says less than this.
  if (kind === 'failures' && orders.some((order) => order.test)) {
    const failed = test ? [test] : (trace?.failures ?? []).flatMap((each) => each.test ?? []);
    const badges = failed.map((name) => html('span', 'badge', `fails: ${printable(name)}`));
    return failed.length > 0 ? badges : [html('span', 'excerpt', 'no test fails')];
  }
  return [
    html('span', 'excerpt', excerpt.length === 0 && 'prints nothing', ...excerpt.map(drawRow)),
    exitCode !== 0 && html('span', 'badge', `exit code ${exitCode}`),
  ];
}

/**
 * @param {Order} order
 * @param {Side} side
 * @param {() => void} onPick
 */
function drawOrder(order, side, onPick) {
  const element = button(
    'order',
    onPick,
    html('strong', 'stall', describeStall(order, side)),
    ...drawResult(order, side),
    order.onlyHere && html('span', 'badge only', `only on ${side.profile}`),
    order.conditions.length > 0 && html('span', 'reason', printable(order.reason)),
  );
  element.disabled = !order.trace;
  const flags = html('code', '', `--profile ${side.profile} --witness ${order.witness}`);
  const how = order.witness ? [' View it with ', flags] : [];
  const help = !order.trace && html('p', 'untraced', 'Not in this page.', ...how);
  return { element, item: html('li', '', element, help) };
}

/**
 * @param {Side} side
 * @param {(index: number) => void} pick
 */
export function ordersPanel(side, pick) {
  const rows = side.orders.map((order, i) => drawOrder(order, side, () => pick(i)));
  const list = html('ol', '');
  for (const { item } of rows) list.append(item);
  const warnings = new Set(
    [side, ...side.orders.map(({ trace }) => trace)].flatMap((part) => part?.warnings ?? []),
  );
  return {
    element: panel(
      'orders',
      ['Possible orders', html('span', 'aside verdict', describeSearch(side))],
      list,
      ...side.assumptions.map((assumption) =>
        html('p', 'note', `This assumes that ${assumption}.`),
      ),
      ...[...warnings].map((warning) => html('p', 'note warning', `Warning: ${warning}`)),
    ),
    /** @param {number} index */
    focus(index) {
      rows[index].element.focus({ preventScroll: true });
    },
    /** @param {number} picked */
    mark(picked) {
      rows.forEach(({ element }, index) =>
        element.setAttribute('aria-pressed', String(index === picked)),
      );
      if (list.contains(document.activeElement)) this.focus(picked);
      const { offsetTop, offsetHeight } = rows[picked].item;
      const lowest = offsetTop + offsetHeight - list.clientHeight;
      list.scrollTop = Math.min(offsetTop, Math.max(list.scrollTop, lowest));
    },
  };
}
