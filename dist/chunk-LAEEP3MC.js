import{createRequire as __require}from'node:module';const require=__require(import.meta.url);
import{z as e}from"./chunk-F7JVSWAL.js";import{a as i}from"./chunk-GJSDDVBV.js";var a=4e3;function u(n){return n===null||n>128&&n<=192}i(u,"wasKilled");function x(n,{code:t,stdout:o,stderr:s}){let l=[o,s].flatMap(r=>r.trim()?e(r.trimEnd(),a):[]);return[`${n} ${u(t)?`was ended by a signal (exit code ${t??"unknown"})`:`exited with code ${t}`}.`,...l].join(`
`)}i(x,"describeExit");export{u as a,x as b};
