// From node12.
// What packages do, as they load, with modules and globals that they may never use.
const stream = require('stream');
const { Readable, pipeline } = stream;
const { exec } = require('child_process');
const util = require('util');

class Lines extends Readable {
  static kind() {
    return 'lines';
  }
}
Lines.prototype.width = 80;
function Old() {}
util.inherits(Old, stream);
Old.prototype.pause = () => {};

console.log(typeof stream, typeof pipeline, typeof stream.promises, typeof stream.noSuchThing);
console.log(stream.Stream === stream, stream.EventEmitter === require('events'), 'Duplex' in stream);
console.log(Lines.kind(), {} instanceof Readable, 'text' instanceof stream, [] instanceof Lines);
console.log(typeof util.promisify(exec), typeof require('crypto').randomBytes.bind(null));
console.log(require('http').__esModule, require('net') === require('net'));
console.log(typeof Intl, typeof Intl.Segmenter, typeof Intl.NoSuchThing, 'DateTimeFormat' in Intl);
console.log(typeof TextEncoderStream, typeof navigator === 'object' && navigator.product);
for (const name of ['stream/promises', 'diagnostics_channel']) {
  try {
    console.log(typeof require(name));
  } catch (error) {
    console.log(error.code);
  }
}
