try{setTimeout()}catch(x){console.log(Object.keys(x), String(x), x.constructor===TypeError, Object.getPrototypeOf(x)===TypeError.prototype, x.hasOwnProperty('toString'))}
