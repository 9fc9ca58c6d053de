let n = 0;
const timer = setInterval(() => {
  console.log('tick');
  delete timer._repeat;
  if (++n === 3) clearInterval(timer);
}, 1);
