import{createRequire as __require}from'node:module';const require=__require(import.meta.url);
import{a as P,b as f,c as E}from"./chunk-FJIZVM7E.js";import{R,S as k,g as w}from"./chunk-6H254U3D.js";import{a,b as l,m as $}from"./chunk-J2GKWQME.js";import{w as m}from"./chunk-OXLMFJLO.js";import{a as r}from"./chunk-GJSDDVBV.js";import{randomUUID as S}from"node:crypto";var V=1e6,M=/(?:[^\n]*\n){1,1000}/g;async function A({cwd:t,startDir:n,env:s,signal:i,stderr:o},e){let p=h(o,s);try{return await e({cwd:t,startDir:n,env:s,signal:i,onProgress:p.update})}finally{p.stop()}}r(A,"withProgress");function h(t,n){return n.GITHUB_ACTIONS==="true"?I(t):P(t,n)?L(t,n):y(t)}r(h,"createRunView");function y(t){let n=r((s,i)=>t.write(`[${l(s)}] ${i}
`),"say");return{update(s){if(s.kind==="notice")t.write(`${a(s.text)}
`);else if(s.kind==="started")n(s.step,x(s));else if(s.kind==="ended")n(s.step,g(s));else{let i=`[${l(s.step)}] \u2502 `;for(let[o]of a(s.text).replace(/\n?$/,`
`).matchAll(M))t.write(`${i}${o.slice(0,-1).split(`
`).join(`
${i}`)}
`)}},stop:r(()=>{},"stop")}}r(y,"logView");function I(t){let n=new Map,s=y(t);return{update(i){if(i.kind==="output")n.set(i.step,m((n.get(i.step)??"")+i.text,V));else if(i.kind==="ended"&&n.has(i.step)){let o=S(),e=a(n.get(i.step)??"").trimEnd();t.write(`::group::${l(i.step)} \xB7 ${g(i)}
`),t.write(`::stop-commands::${o}
${e}
::${o}::
::endgroup::
`),n.delete(i.step)}else i.kind==="started"&&n.has(i.step)&&n.set(i.step,n.get(i.step)+w(i.attempt,!1)),s.update(i)},stop:r(()=>{},"stop")}}r(I,"groupView");function L(t,n){let s=new Map,i=r(()=>{let e=k([...s.keys()]),p=[...s].map(([u,c])=>({name:u,label:`${u.padEnd(e)} \xB7 `,row:c}));return[...p.flatMap(({name:u,label:c,row:d})=>"since"in d?[]:{...R[d.status],name:u,text:c+g(d)}),...p.flatMap(({name:u,label:c,row:d})=>"since"in d?{...E(c,d.since,d.doing),name:u}:[])]},"rows"),o=f(t,n,i);return{update(e){if(e.kind==="notice")o.stop(),t.write(`${a(e.text)}
`),o=f(t,n,i);else if(e.kind==="output"){let p=s.get(e.step);p&&"since"in p&&(p.doing=e.text.trimEnd().split(/[\r\n]/).at(-1)?.slice(0,300)??"");return}else s.set(e.step,e.kind==="ended"?e:{since:Date.now(),doing:x(e)});o.redraw()},stop:r(()=>o.stop(),"stop")}}r(L,"liveView");function x({attempt:t,item:n}){return n?`item ${n.number} of ${n.of}`:t>1?`attempt ${t}`:"started"}r(x,"startOf");function g({status:t,durationMs:n}){return t==="skipped"?t:`${t==="pending"?"interrupted":t} \xB7 ${$(n)}`}r(g,"outcome");export{A as a};
