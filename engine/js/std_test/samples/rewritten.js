// From node10.
// Shapes that are rewritten before they run.
const box = { n: 3, list: [2, 4], get: () => 2 };
let tries = 1;
const half = (n) => { return(n + 1)**2 / 2; };
console.log(2 ** box.n, box.list[1] ** box.get(), 1 + (box.n - 1) ** -1, 3 * 2 ** tries++, tries);
console.log(2 ** 3 ** 2, (2 ** 3) ** 2, 2 ** (1 ** 5), (-2) ** 3, 7 - 2 ** 2, half(2), `${(1 + 1) ** 3}`);
if (tries) (tries) ** 2;
console.log(String(2n ** 70n), ++tries ** 2, new Number(3) ** 2, '2' ** 2, tries);

try { throw Object.assign(new Error('mine'), { code: 7 }); } catch ({ message, code = 0, no = 1 }) {
  console.log(message, code, no);
}
try { throw [1, 2]; } catch ([a, b]) { const sum = a + b; console.log(sum); }
try { null.x; } catch (error) {
  console.log(error.name, error instanceof TypeError, Object.keys(error));
  error.message = 'changed';
  console.log(String(error), Object.keys(error));
}
class Thenable { then() {} catch(handler) { return handler; } }
console.log(new Thenable().catch(5));

const outer = 5;
try { throw {}; } catch ({ inner = outer }) { const outer = 1; console.log(inner, outer**2)}
try { null.x; } catch (error) { Object.freeze(error); console.log(typeof error.message); }
try { null.x; } catch (error) { Object.seal(error).message = 'sealed'; console.log(error.message); }
try { null.x; } catch (error) {
  const heir = Object.create(error);
  heir.message = 'own';
  console.log(Object.keys(heir), heir.message, error.message === 'own');
}
console.log(`${function f() { try {} catch ({ a }) {} }}`, `${(x) => x ** 2}`);
