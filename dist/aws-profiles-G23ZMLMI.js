import{createRequire as __require}from'node:module';const require=__require(import.meta.url);
import{l as e}from"./chunk-G5LCWDAS.js";import"./chunk-DEHTBEI2.js";import"./chunk-GJSDDVBV.js";export{e as parseKnownFiles};
