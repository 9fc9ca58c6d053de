// The page's address, of which a script can change the fragment.
'use strict';

const binding = require('binding');
const { newEvent } = require('browser/event_classes');
const { unsentTypes } = require('browser/event_types');
const { dispatch, hasListeners } = require('browser/events');
const { continueWith, labelled } = require('browser/steps');
const { unverified } = require('members/doubt');
const { guard } = require('members/guard');

const ORIGIN = 'http://localhost';
/** Chromium ignores navigations that come faster than 200 in ten seconds. */
const MOST_CHANGES = 200;

let fragment = '';
let changes = 0;

const assumeOrigin = () => binding.noteAssumption(`the page comes from ${ORIGIN}`);
const address = () => (changes === 0 ? `${ORIGIN}/` : `${ORIGIN}/#${fragment}`);

const location = {
  get origin() {
    assumeOrigin();
    return ORIGIN;
  },

  get href() {
    assumeOrigin();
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
    if (++changes > MOST_CHANGES) unverified(`changes location.hash over ${MOST_CHANGES} times`);
    // A task that nothing can hear would only widen a search, and released witnesses have none.
    const isNamed = String(binding.fileText(binding.entry())).includes('hashchange');
    if (!isNamed && !hasListeners(globalThis, 'hashchange')) {
      unsentTypes.add('hashchange');
      return;
    }
    const event = newEvent('HashChangeEvent', 'hashchange', { oldURL, newURL: address() });
    binding.queueDomTask(labelled(event.type, () => continueWith(dispatch(globalThis, event))));
  },

  host: 'localhost',
  hostname: 'localhost',
  pathname: '/',
  protocol: 'http:',
  search: '',
};
guard(location, 'location');

module.exports = { ORIGIN, assumeOrigin, location };
