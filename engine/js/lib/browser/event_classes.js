// Event, and the kinds of event that a page sends.
'use strict';

const { OURS, publish } = require('browser/interfaces');
const { checkNew } = require('members/guard');
const { makeEventClass, stateOf } = require('std/event');

const Event = makeEventClass((args) => {
  if (!args.includes(OURS)) checkNew('Event', args);
  if (args.length === 0)
    throw new TypeError("Failed to construct 'Event': 1 argument required, but only 0 present.");
});
publish(Event, 1);

/**
 * A kind of event whose fields are its constructor's options.
 * @param {string} name
 * @param {any} Base
 * @param {Record<string, unknown>} [defaults]
 * @returns {typeof Event}
 */
function eventClass(name, Base, defaults = {}) {
  const Kind = {
    [name]: class extends Base {
      /** @param {unknown[]} args */
      constructor(...args) {
        if (!args.includes(OURS)) checkNew(name, args);
        super(args[0], args[1], OURS);
      }
    },
  }[name];
  for (const [field, fallback] of Object.entries(defaults)) {
    Object.defineProperty(Kind.prototype, field, {
      configurable: true,
      get() {
        const { options } = stateOf(this);
        return options[field] === undefined ? fallback : options[field];
      },
    });
  }
  return /** @type {any} */ (publish(Kind, 1));
}

const MouseEvent = eventClass('MouseEvent', Event, { button: 0 });

/** @type {Record<string, typeof Event>} */
const classes = { Event, MouseEvent };

/** @type {Record<string, [typeof Event, Record<string, unknown>?]>} Their bases and fields. */
const KINDS = {
  CustomEvent: [Event, { detail: null }],
  ErrorEvent: [Event, { message: '', error: undefined }],
  HashChangeEvent: [Event, { oldURL: '', newURL: '' }],
  InputEvent: [Event],
  KeyboardEvent: [Event],
  MessageEvent: [Event, { data: undefined, origin: '', source: null, ports: Object.freeze([]) }],
  PageTransitionEvent: [Event, { persisted: false }],
  PointerEvent: [MouseEvent],
  ProgressEvent: [Event, { lengthComputable: false, loaded: 0, total: 0 }],
  PromiseRejectionEvent: [Event, { promise: undefined, reason: undefined }],
  SubmitEvent: [Event],
};
for (const [name, kind] of Object.entries(KINDS)) classes[name] = eventClass(name, ...kind);

/**
 * An event of the browser's own.
 * @param {string} kind The name of its class.
 * @param {string} type
 * @param {object} [options]
 * @returns {InstanceType<typeof Event>}
 */
const newEvent = (kind, type, options) => Reflect.construct(classes[kind], [type, options, OURS]);

module.exports = { Event, classes, newEvent };
