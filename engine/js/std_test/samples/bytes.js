// From node18.
const text = Buffer.from('héllo 😀');
console.log(text, text.length, `${text}`, JSON.stringify(text.slice(0, 2)), Buffer.alloc(0), Buffer.alloc(52, 'ab'));
for (const encoding of ['hex', 'base64', 'base64url', 'latin1', 'ascii', 'utf16le']) {
  console.log(encoding, JSON.stringify(text.toString(encoding)), Buffer.from(text.toString(encoding), encoding));
}
console.log(escape(Buffer.from([0x61, 0xe2, 0x82, 0x62, 0xff, 0xc0, 0x80, 0xed, 0xa0, 0x80, 0xf0, 0x9f, 0x98]).toString()));
console.log(Buffer.concat([text, Buffer.from([1])], 3), text.indexOf('llo'), text.includes(0), Buffer.byteLength('€'));
console.log(Buffer.compare(text, text.subarray(1)), text.equals(Buffer.from(text)), Buffer.isBuffer(text.subarray(1)), text instanceof Buffer);
const numbers = Buffer.alloc(6);
console.log(numbers.writeUInt16BE(258), numbers.writeInt32LE(-2, 2), numbers, numbers.readUInt32BE(1), numbers.write('é€', 2), numbers);
for (const bad of [() => numbers.readInt32LE(3), () => numbers.writeUInt8(256), () => Buffer.from(1), () => text.toString('x'), () => atob('*')]) {
  try { bad(); } catch (error) { console.log(error.name, error.code, error.message); }
}
const decoder = new TextDecoder();
const bytes = new TextEncoder().encode('\ufeff€1');
console.log(bytes, [decoder.decode(bytes.subarray(0, 4), { stream: true }), decoder.decode(bytes.subarray(4))], btoa('hi'), atob('aGk='));
const original = { date: new Date(0), map: new Map([[1, new Set([2])]]), list: [1, , 3], bytes, point: new (class Point { x = 1; })() };
original.self = original;
const copy = structuredClone(original);
console.log(copy, copy.map !== original.map, structuredClone(new RangeError('r')) instanceof RangeError);
try { structuredClone({ f() {} }); } catch (error) { console.log(error.name, error.message); }
