console.log(structuredClone(Buffer.from('abc')).buffer.byteLength)
