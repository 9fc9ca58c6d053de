// The page's address, of which a script can change the fragment.
'use strict';

const binding = require('binding');
const { HashChangeEvent, dispatch } = require('browser/events');
const { continueWith, labelled } = require('browser/steps');
const { defineMachineFacts } = require('properties');

const ORIGIN = 'http://localhost';
/** Chromium ignores navigations that come faster than 200 in ten seconds. */
const MOST_CHANGES = 200;

let fragment = '';
let changes = 0;

const address = () => (changes === 0 ? `${ORIGIN}/` : `${ORIGIN}/#${fragment}`);

const location = {
  get origin() {
    binding.noteAssumption(`the page comes from ${ORIGIN}`);
    return ORIGIN;
  },

  get href() {
    binding.noteAssumption(`the page comes from ${ORIGIN}`);
    return address();
  },

  toString: () => location.href,

  get hash() {
    return fragment && `#${fragment}`;
  },

  set hash(value) {
    const next = `${value}`.replace(/^#/, '');
    if (next === fragment) return;
    const oldURL = address();
    fragment = next;
    if (++changes > MOST_CHANGES) binding.noteGap('location.hash changes faster than it may');
    const event = new HashChangeEvent('hashchange', { oldURL, newURL: address() });
    binding.queueDomTask(labelled(event.type, () => continueWith(dispatch(globalThis, event))));
  },
};
defineMachineFacts(location, 'location', {
  host: 'localhost',
  hostname: 'localhost',
  pathname: '/',
  protocol: 'http:',
  search: '',
});

module.exports = { ORIGIN, location };
