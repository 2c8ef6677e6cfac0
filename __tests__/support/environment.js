import vm from 'node:vm';
import { TestEnvironment } from 'jest-environment-node';

let lastImport = Promise.resolve();

/** Jest on Node 20 fails with "is not in cache" when two `import()`s at once share a module. Here they take turns. */
vm.SourceTextModule = class extends vm.SourceTextModule {
  constructor(code, options) {
    const importModuleDynamically = (...args) => {
      const imported = lastImport.then(() => options.importModuleDynamically(...args));
      lastImport = imported.catch(() => undefined);
      return imported;
    };
    super(code, { ...options, importModuleDynamically });
  }
};

/** No test may replace one of these on `globalThis`: the code would not see it. Their properties can be replaced. */
const CONSTANTS = `
  Array, ArrayBuffer, BigInt, Boolean, Buffer, Error, Float64Array, Int32Array, JSON, Map, Math, Number, Object, Promise,
  Reflect, RegExp, Set, String, Symbol, Uint8Array, Uint16Array, Uint32Array, WeakMap, WeakSet`;

/**
 * In Jest's sandbox each read of a global calls into Node, so a loop that uses `Math` runs tens of times slower than in
 * the product. A constant of the same name is found first, at no cost.
 */
export default class extends TestEnvironment {
  constructor(config, context) {
    super(config, context);
    vm.runInContext(`const { ${CONSTANTS} } = globalThis;`, this.context);
  }
}
