import{createRequire as __require}from'node:module';const require=__require(import.meta.url);
import{a as o}from"./chunk-WK2GH3LH.js";import"./chunk-4HIHBB6M.js";import"./chunk-S7XX7A7X.js";import"./chunk-CRPJXOS5.js";import"./chunk-P2VJSPHU.js";import"./chunk-F7JVSWAL.js";import"./chunk-GJSDDVBV.js";export{o as prepareShared};
