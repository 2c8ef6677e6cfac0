import{createRequire as __require}from'node:module';const require=__require(import.meta.url);
import{a as n}from"./chunk-GJSDDVBV.js";function s(o,r){return Object.fromEntries(Object.entries(o).flatMap(([e,i])=>{let t=i??(Object.hasOwn(r,e)?r[e]:void 0);return t===void 0?[]:[[e,t]]}))}n(s,"resolveVariables");export{s as a};
