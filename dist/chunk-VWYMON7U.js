import{createRequire as __require}from'node:module';const require=__require(import.meta.url);
import{a as e}from"./chunk-IWFFYOFX.js";import{a as r}from"./chunk-GJSDDVBV.js";import{readFileSync as a}from"node:fs";function i(){return JSON.parse(a(e("package.json"),"utf8")).version}r(i,"packageVersion");export{i as a};
