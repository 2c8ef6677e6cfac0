import{createRequire as __require}from'node:module';const require=__require(import.meta.url);
import{a as u}from"./chunk-7H4GXLBI.js";import{d as p}from"./chunk-NAA3XFZM.js";import{a as r}from"./chunk-GJSDDVBV.js";var x="--format=%H%x00%P%x00%an%x00%ct%x00%B";async function C(t,o,m=[]){let s=(await t.git.text(["log","-z",x,...o,"--",...m])).split("\0"),a=[];for(let e=0;e+5<=s.length;e+=5){let[n="",i="",g="",d,y=""]=s.slice(e,e+5),c=y.replaceAll(`\r
`,`
`).trim(),h=c.split(`
`,1)[0]??"";a.push({sha:n,parents:i.match(/\w+/g)??[],author:g,time:Number(d),subject:h,message:c})}return a}r(C,"readCommits");async function O(t,o){return o.length===0?[]:C(t,["--no-walk=unsorted",...o])}r(O,"readCommitsById");function P(t){return new Date(t.time*1e3).toISOString().slice(0,10)}r(P,"dayOf");function R(t){return t.git.text(["hash-object","-t","tree","--stdin"])}r(R,"emptyTree");import{createHash as w}from"node:crypto";import{readFile as j}from"node:fs/promises";import{join as S}from"node:path";function E(t,{name:o,version:m}){let s=r(e=>S(t.dir,"history",o,l(e).slice(0,32)),"pathOf"),a=r((e,n)=>`${m} ${l(`${e}
${n}`)}`,"seal");return{async read(e){let[n,i=""]=(await j(s(e),"utf8").catch(f)??"").split(`
`);return n===a(e,i)?JSON.parse(i):null},async write(e,n){let i=JSON.stringify(n);await u(s(e),`${a(e,i)}
${i}`).catch(f)}}}r(E,"openCache");function l(t){return w("sha256").update(t).digest("hex")}r(l,"digest");function f(t){if(p(t)===void 0)throw t;return null}r(f,"unlessDisk");export{C as a,O as b,P as c,R as d,E as e};
