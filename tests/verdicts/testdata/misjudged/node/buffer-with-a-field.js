const b=Buffer.from('abc'); b.x=1; console.log(b)
