import{createRequire as __require}from'node:module';const require=__require(import.meta.url);
import{a as t}from"./chunk-GJSDDVBV.js";function a(r){let n=new Map;return e=>{let o=n.get(e)??r(e).catch(u=>{throw n.delete(e),u});return n.set(e,o),o}}t(a,"memoise");export{a};
