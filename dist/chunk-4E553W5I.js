import{createRequire as __require}from'node:module';const require=__require(import.meta.url);
import{a as R,b as l,c as $}from"./chunk-ACRI7QLE.js";import{k as w}from"./chunk-WM3MC6ZN.js";import{a as c,b as a,d as m}from"./chunk-742QOZIL.js";import{E as g}from"./chunk-HCREI6LF.js";import{a as r}from"./chunk-GJSDDVBV.js";import{randomUUID as y}from"node:crypto";var E=1e6,x=/(?:[^\n]*\n){1,1000}/g;async function j({cwd:t,startDir:e,env:n,signal:i,stderr:o},s){let p=S(o,n);try{return await s({cwd:t,startDir:e,env:n,signal:i,onProgress:p.update})}finally{p.stop()}}r(j,"withProgress");function S(t,e){return e.GITHUB_ACTIONS==="true"?V(t):R(t,e)?h(t,e):P(t)}r(S,"createRunView");function P(t){let e=r((n,i)=>t.write(`[${a(n)}] ${i}
`),"say");return{update(n){if(n.kind==="notice")t.write(`${c(n.text)}
`);else if(n.kind==="started")e(n.step,k(n.attempt));else if(n.kind==="ended")e(n.step,f(n));else{let i=`[${a(n.step)}] \u2502 `;for(let[o]of c(n.text).replace(/\n?$/,`
`).matchAll(x))t.write(`${i}${o.slice(0,-1).split(`
`).join(`
${i}`)}
`)}},stop:r(()=>{},"stop")}}r(P,"logView");function V(t){let e=new Map,n=P(t);return{update(i){if(i.kind==="output")e.set(i.step,g((e.get(i.step)??"")+i.text,E));else if(i.kind==="ended"&&e.has(i.step)){let o=y(),s=c(e.get(i.step)??"").trimEnd();t.write(`::group::${a(i.step)} \xB7 ${f(i)}
`),t.write(`::stop-commands::${o}
${s}
::${o}::
::endgroup::
`),e.delete(i.step)}else n.update(i)},stop:r(()=>{},"stop")}}r(V,"groupView");function h(t,e){let n=new Map,i=r(()=>{let s=Math.max(0,...[...n.keys()].map(u=>u.length)),p=[...n].map(([u,d])=>({label:`${u.padEnd(s)} \xB7 `,row:d}));return[...p.flatMap(({label:u,row:d})=>"since"in d?[]:{...w[d.status],text:u+f(d)}),...p.flatMap(({label:u,row:d})=>"since"in d?$(u,d.since,d.doing):[])]},"rows"),o=l(t,e,i);return{update(s){if(s.kind==="notice")o.stop(),t.write(`${c(s.text)}
`),o=l(t,e,i);else if(s.kind==="output"){let p=n.get(s.step);p&&"since"in p&&(p.doing=s.text.trimEnd().split(/[\r\n]/).at(-1)?.slice(0,300)??"");return}else n.set(s.step,s.kind==="ended"?s:{since:Date.now(),doing:k(s.attempt)});o.redraw()},stop:r(()=>o.stop(),"stop")}}r(h,"liveView");function k(t){return t>1?`attempt ${t}`:"started"}r(k,"startOf");function f({status:t,durationMs:e}){return t==="skipped"?t:`${t==="pending"?"interrupted":t} \xB7 ${m(e)}`}r(f,"outcome");export{j as a};
