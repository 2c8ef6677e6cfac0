import{createRequire as __require}from'node:module';const require=__require(import.meta.url);
import{a}from"./chunk-HYQNTFVU.js";import"./chunk-B5XTMXFK.js";export default a();
