import{createRequire as __require}from'node:module';const require=__require(import.meta.url);
import{a}from"./chunk-HZ5HLPWF.js";import"./chunk-K3Y7P4KX.js";import"./chunk-GJSDDVBV.js";export default a();
