const p=new Proxy({a:1},{get(t,k){return k==='a'?2:t[k]}, ownKeys(){return ['a','b']}, getOwnPropertyDescriptor(){return {value:3,enumerable:true,configurable:true}}}); console.log(p)
