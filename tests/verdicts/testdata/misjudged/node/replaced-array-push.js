const push=Array.prototype.push; let n=0; Array.prototype.push=function(...a){n++;return push.apply(this,a)}; new EventTarget().addEventListener('a',()=>{}); Array.prototype.push=push; console.log(n)
