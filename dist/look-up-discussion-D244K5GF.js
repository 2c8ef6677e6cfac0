import{createRequire as __require}from'node:module';const require=__require(import.meta.url);
import{a}from"./chunk-DMQI3EPB.js";import"./chunk-2OSKUIXC.js";import"./chunk-QRYHQH3J.js";import"./chunk-BFW4GJZU.js";import"./chunk-TWMOOERR.js";import"./chunk-MXKD3YRG.js";import"./chunk-NAA3XFZM.js";import"./chunk-GJSDDVBV.js";export{a as lookUpDiscussion};
