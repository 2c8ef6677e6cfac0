import{createRequire as __require}from'node:module';const require=__require(import.meta.url);
import{a}from"./chunk-PAPMPUPA.js";import"./chunk-TWMOOERR.js";import"./chunk-5Q25WM5G.js";import"./chunk-NAA3XFZM.js";import"./chunk-GJSDDVBV.js";export{a as findToken};
