import{createRequire as __require}from'node:module';const require=__require(import.meta.url);
import{a as r}from"./chunk-GJSDDVBV.js";function i(n,{maxLength:t=1/0,maxBytes:e=1/0}){return n.length<=t&&Buffer.byteLength(n)<=e}r(i,"fits");function f(n,t){for(let e of n)if(i(e,t))return e;return""}r(f,"firstThatFits");function*l(n){for(let t=n;t>0;t=Math.floor(t*.8))yield t;yield 0}r(l,"fewerAndFewer");function u(n){return`_Shortened to fit. Left out: ${n.join(", ")}. The whole is in the job summary or the report files._`}r(u,"shortenedNotice");function o(...n){return n.filter(Boolean).join(`

`)}r(o,"joinBlocks");function s(n){return n.map(t=>`- ${t}`).join(`
`)}r(s,"list");function d(n,t){return t.length===0?"":o(`**${n}**`,s(t))}r(d,"titledList");function p(n,t){return t&&o(`<details>
<summary>${n}</summary>`,t,"</details>")}r(p,"folded");export{i as a,f as b,l as c,u as d,o as e,s as f,d as g,p as h};
