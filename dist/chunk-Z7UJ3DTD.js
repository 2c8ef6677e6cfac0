import{createRequire as __require}from'node:module';const require=__require(import.meta.url);
import{b as n}from"./chunk-F7JVSWAL.js";import{a as o}from"./chunk-GJSDDVBV.js";function l(){let r=new AbortController;for(let t of["SIGINT","SIGTERM","SIGHUP"])process.once(t,()=>r.abort(new n));return r.signal}o(l,"interruptSignal");export{l as a};
