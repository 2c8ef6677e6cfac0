import{createRequire as __require}from'node:module';const require=__require(import.meta.url);
import{a,b}from"./chunk-URFSSV5Y.js";import"./chunk-BXIPO2Z5.js";import"./chunk-LJVGUTTZ.js";import"./chunk-WXME7VA7.js";import"./chunk-OXLMFJLO.js";import"./chunk-GJSDDVBV.js";export{a as OutOfTime,b as Prover};
