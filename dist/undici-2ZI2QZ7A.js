import{createRequire as __require}from'node:module';const require=__require(import.meta.url);
import{a}from"./chunk-2OPIRT72.js";import"./chunk-GJSDDVBV.js";export default a();
