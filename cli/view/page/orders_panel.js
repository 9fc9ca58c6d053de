import { button, html, panel } from '#page/dom.js';
import { count, number, printable } from '#page/words.js';

/**
 * @param {Side} side
 * @param {number | undefined} maxStallMs
 */
function describeSearch(side, maxStallMs) {
  if (side.isHistory) return 'What the loop has run. Other orders were not searched.';
  const found = side.orders.filter((order) => order.explored).length;
  const orders = count(found, 'order');
  if (side.incomplete) return `${orders} so far. The search is ${side.incomplete}`;
  if (!side.exhaustive) return `${orders} within ${maxStallMs} ms of stall; more may allow others.`;
  return found === 1 ? 'This order is guaranteed.' : `${orders}; no other is possible.`;
}

/** @param {Order} order */
export function describeStall({ explored, witness, stallMs, stallIsLeast }) {
  if (!explored) return witness ? 'the given witness' : 'the plain run';
  if (stallMs === 0) return 'no stall';
  return `${stallIsLeast ? '' : 'at most '}${number(stallMs)} ms of stall`;
}

/** @param {Order['excerpt']} excerpt */
function drawExcerpt({ lines, from, shared, total }) {
  const after = total - from - lines.length;
  return html(
    'span',
    'excerpt',
    total === 0 && 'prints nothing',
    from > 0 && `${count(from, 'line')} …`,
    ...lines.map((line, i) => html('code', from + i === shared ? 'differs' : '', printable(line))),
    after > 0 && `… ${count(after, 'line')}`,
  );
}

/**
 * @param {Order} order
 * @param {string} profile
 * @param {() => void} onPick
 */
function drawOrder(order, profile, onPick) {
  const element = button(
    'order',
    onPick,
    html('strong', 'stall', describeStall(order)),
    drawExcerpt(order.excerpt),
    order.exitCode !== 0 && html('span', 'badge', `exit code ${order.exitCode}`),
    order.onlyHere && html('span', 'badge only', `only on ${profile}`),
    order.reason !== 'with no stall' && html('span', 'reason', printable(order.reason)),
  );
  element.disabled = !order.trace;
  const command = `--profile ${profile} --witness ${order.witness}`;
  const help =
    !order.trace &&
    html('p', 'untraced', 'Not in this page. View it with ', html('code', '', command));
  return { element, item: html('li', '', element, help) };
}

/**
 * @param {Side} side
 * @param {number | undefined} maxStallMs
 * @param {(index: number) => void} pick
 */
export function ordersPanel(side, maxStallMs, pick) {
  const rows = side.orders.map((order, i) => drawOrder(order, side.profile, () => pick(i)));
  const list = html('ol', '');
  for (const { item } of rows) list.append(item);
  const warnings = new Set(
    [side, ...side.orders.map(({ trace }) => trace)].flatMap((part) => part?.warnings ?? []),
  );
  return {
    element: panel(
      'orders',
      ['Possible orders', html('span', 'aside verdict', describeSearch(side, maxStallMs))],
      list,
      ...side.assumptions.map((assumption) =>
        html('p', 'note', `This assumes that ${assumption}.`),
      ),
      ...[...warnings].map((warning) => html('p', 'note warning', `Warning: ${warning}`)),
    ),
    /** @param {number} picked */
    mark(picked) {
      rows.forEach(({ element }, index) =>
        element.setAttribute('aria-pressed', String(index === picked)),
      );
      const { offsetTop, offsetHeight } = rows[picked].item;
      const lowest = offsetTop + offsetHeight - list.clientHeight;
      list.scrollTop = Math.min(offsetTop, Math.max(list.scrollTop, lowest));
    },
  };
}
