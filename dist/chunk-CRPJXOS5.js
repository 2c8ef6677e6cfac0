import{createRequire as __require}from'node:module';const require=__require(import.meta.url);
import{I as s,v as o}from"./chunk-F7JVSWAL.js";import{a as r}from"./chunk-GJSDDVBV.js";function c(n,t,e="line"){let l=0,i=n.findIndex(f=>(l+=s(`${f}
`))>t);return i<0?n.join(`
`):[...n.slice(0,i),`[${o(n.length-i,`more ${e}`)} not shown]`].join(`
`)}r(c,"fitLines");function $(n){return/[\p{C}\p{Zl}\p{Zp}"]|^\s|\s$/u.test(n)?JSON.stringify(n):n}r($,"shownPath");function a(n,t,e=" "){return`${e} ${n} | ${u(t)}`.trimEnd()}r(a,"numbered");function x(n){return n.trim().split(/\r?\n/).map(t=>`> ${u(t)}`.trimEnd()).join(`
`)}r(x,"quoted");function u(n){return n.replaceAll("\0","\u2400").replace(/[\n\r\v\f\u0085\u2028\u2029]/g,"\u2424")}r(u,"oneLine");function j(...n){return n.filter(Boolean).join(`

`)}r(j,"sections");export{c as a,$ as b,a as c,x as d,u as e,j as f};
