/** An old module, and tests of it. With nothing to price it gives NaN, and that is its quirk. */
export const PRICE = `module.exports = (function () {
  return function (count) {
    if (count > 9) return count * 4;
    return count * 5;
  };
})();
`;

export const testOf = (name, check) =>
  `require('node:test')('${name}', () => { const price = require('../../price.js'); ${check} });\n`;

const equal = (call, value) => `require('node:assert').deepStrictEqual(${call}, ${value});`;

export const TESTS = {
  weak: testOf('is a function', equal('typeof price', '"function"')),
  strong: testOf('prices', equal('[price(9), price(10)]', '[45, 40]')),
  quirk: testOf('nothing costs NaN', equal('price()', 'NaN')),
};

export const FOLDER = 'tests/characterization';
export const COMMAND = `node --test ${FOLDER}/*.test.js`;
export const FIX_QUIRK = `sed -i 's/(count) {/(count = 0) {/' price.js`;
