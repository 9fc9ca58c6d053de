// Holds the current step, and ties the controls and the keyboard to the sides.

import { readAddress, writeAddress } from '#page/address.js';
import { fillBanner } from '#page/banner.js';
import { findParting } from '#page/comparison.js';
import { timeline } from '#page/data.js';
import { byId, fill } from '#page/dom.js';
import { programSource } from '#page/program_source.js';
import { scriptSource } from '#page/script_source.js';
import { SideView } from '#page/side_view.js';
import { number } from '#page/words.js';

const { name, files = [], program, sides } = timeline;
const locate = program ? programSource(name, program) : scriptSource(files);
const views = sides.map((side) => new SideView(side, { locate, goTo, onPick }));
const slider = /** @type {HTMLInputElement} */ (byId('slider'));

let step = 1;
/** @type {Parting} Of two profiles, or else of the chosen order and the usual one. */
let parting = { step: 0, line: 0 };
// The side that S, N and P act on: the one last clicked or focused.
let active = views[0];

/** @type {GoTo} */
function show(wanted, spot) {
  const last = Math.max(...views.map((view) => view.trace.events.length));
  step = Math.max(1, Math.min(wanted, last));
  slider.max = String(last);
  slider.value = String(step);
  byId('position').textContent = `Step ${number(step)} of ${number(last)}`;
  for (const view of views) view.show(step, parting, spot);
}

/** @type {GoTo} */
function goTo(wanted, spot) {
  show(wanted, spot);
  writeAddress({ orders: views.map((view) => view.picked), step });
  if (spot) active.element.querySelector('.source')?.scrollIntoView({ block: 'nearest' });
}

function compare() {
  const [first, second] = views;
  parting = second ? findParting(first.trace, second.trace) : first.parting;
  if (second) fillBanner(byId('comparison'), [first.trace, second.trace], parting, goTo);
}

function onPick() {
  compare();
  goTo(step);
}

function followAddress() {
  const address = readAddress();
  views.forEach((view, index) => view.choose(address.orders[index]));
  compare();
  show(address.step || views[0].openingStep);
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const stride = event.shiftKey ? 10 : 1;
  /** @type {Record<string, (() => void) | undefined>} */
  const actions = {
    arrowright: () => goTo(step + stride),
    arrowleft: () => goTo(step - stride),
    home: () => goTo(1),
    end: () => goTo(Infinity),
    s: () => goTo(active.trace.at(Math.min(step, active.trace.events.length)).scheduledBy || step),
    d: () => goTo(parting.step || step),
    n: () => active.pickNeighbour(1),
    p: () => active.pickNeighbour(-1),
  };
  const action = actions[event.key.toLowerCase()];
  if (!action) return;
  event.preventDefault();
  action();
}

document.title = `${name} · Tickwise`;
byId('name').textContent = name;
byId('comparison').hidden = views.length < 2;
byId('sides').classList.toggle('pair', views.length === 2);
fill(
  byId('sides'),
  views.map((view) => view.element),
);
for (const view of views) {
  for (const type of ['pointerdown', 'focusin']) {
    view.element.addEventListener(type, () => (active = view));
  }
}
byId('first').addEventListener('click', () => goTo(1));
byId('back').addEventListener('click', () => goTo(step - 1));
byId('forward').addEventListener('click', () => goTo(step + 1));
byId('last').addEventListener('click', () => goTo(Infinity));
slider.addEventListener('input', () => goTo(slider.valueAsNumber));
addEventListener('keydown', onKey);
addEventListener('resize', () => show(step));
addEventListener('hashchange', followAddress);
followAddress();
