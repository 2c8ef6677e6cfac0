import{createRequire as __require}from'node:module';const require=__require(import.meta.url);
import{a,b}from"./chunk-AXC6XWLQ.js";import"./chunk-5TNCLLIL.js";import"./chunk-LJVGUTTZ.js";import"./chunk-OKSJZDSL.js";import"./chunk-HCREI6LF.js";import"./chunk-GJSDDVBV.js";export{a as OutOfTime,b as Prover};
