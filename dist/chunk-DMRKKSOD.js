import{createRequire as __require}from'node:module';const require=__require(import.meta.url);
import{a as n}from"./chunk-UJLXHD5H.js";import{a as o}from"./chunk-GJSDDVBV.js";function p(r,{sandbox:t,prepare:i,steps:s},f){return[t,...i,...s].flatMap(e=>Object.entries(n(e.env,f))).find(([,e])=>r.some(l=>e.includes(l)))?.[0]}o(p,"variableHolding");export{p as a};
