import{createRequire as __require}from'node:module';const require=__require(import.meta.url);
import{d as n}from"./chunk-F4FWO4FS.js";import{a as o}from"./chunk-GJSDDVBV.js";function f({step:t,sandbox:r,values:m,env:i,log:s,signal:d},p){let e=n(p,m);return r.exec(e.argv,{cwd:t.cwd,env:{...i,...e.env},network:t.network,log:s,signal:d})}o(f,"runCommand");export{f as a};
