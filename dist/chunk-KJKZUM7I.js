import{createRequire as __require}from'node:module';const require=__require(import.meta.url);
import{a as l}from"./chunk-GJSDDVBV.js";function t(r,e,n){return{value:null,problems:[{file:r,line:e,message:n}]}}l(t,"refused");function u({file:r,line:e,message:n}){return`${r}${e===null?"":`:${e}`}: ${n}`}l(u,"describeProblem");export{t as a,u as b};
