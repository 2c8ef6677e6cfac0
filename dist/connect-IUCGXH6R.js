import{createRequire as __require}from'node:module';const require=__require(import.meta.url);
import{a}from"./chunk-HWIYJDA5.js";import"./chunk-LCISQWB3.js";import"./chunk-BOYYGYBC.js";import"./chunk-OKFIOH5O.js";import"./chunk-PAZXJPB5.js";import"./chunk-MOQ4IDOA.js";import"./chunk-6BUTTGQO.js";import"./chunk-B5XTMXFK.js";export{a as connect};
