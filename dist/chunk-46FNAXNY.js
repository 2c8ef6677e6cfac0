import{createRequire as __require}from'node:module';const require=__require(import.meta.url);
import{a as e}from"./chunk-GJSDDVBV.js";async function i(r,t,o){return await r.git.text(["merge-base",t,o],{allow:[1]})||null}e(i,"mergeBase");export{i as a};
