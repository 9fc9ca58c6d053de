// A click races a timer and a frame: tickwise explore examples/page.js --profile browser --click '#save@20'
document.querySelector('#save').addEventListener('click', () => console.log('click'));
setTimeout(() => console.log('timeout'), 10);
requestAnimationFrame(() => console.log('frame'));
