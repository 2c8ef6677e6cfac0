import{createRequire as __require}from'node:module';const require=__require(import.meta.url);
var e=["blocker","concern","note"],n=["upheld","refuted","lowered","unavailable"],t=["reproduced","not-reproduced","not-tried"];export{e as a,n as b,t as c};
