process.env.A_B=undefined; console.log(process.env.A_B); try{Object.defineProperty(process.env,'C_D',{value:1}); console.log(typeof process.env.C_D)}catch(e){console.log(e.code)}
