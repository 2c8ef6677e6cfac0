import{createRequire as __require}from'node:module';const require=__require(import.meta.url);
import{c as E,e as f,f as c,g as s,l as p}from"./chunk-I4X5K6JP.js";import{C as S,H as A,I as b,O as y,P as D,Q as F,T as N,e as R,f as T,j}from"./chunk-6H254U3D.js";import{a as m,d as u,e as l,m as x}from"./chunk-J2GKWQME.js";import{v as d}from"./chunk-OXLMFJLO.js";import{a as r}from"./chunk-GJSDDVBV.js";import{randomUUID as _}from"node:crypto";var g=2e4;async function z(n,e,o){let i=_();c(`::stop-commands::${i}`),c(N({...n,retryable:n.retryable&&e},{color:!1,links:!1,width:120}).trimEnd()),c(`::${i}::`),s("run",n.run),s("pull-request",n.delivery?.url??""),await p(q(n,e),o)}r(z,"showTick");function G({run:n,status:e,reason:o},i){s("status",e);let a=d(m(o??""),4e3);e==="parked"?f(a,{title:`The run ${n} needs a person`}):i?f(a,{title:`The run ${n} has ended`}):e!=="completed"&&E(a)}r(G,"concludeTick");async function J(n,e){s("status","waiting"),f(m(`No run was started. ${n.join(" ")}`));let o=n.map(i=>`- ${i}`).join(`
`);await p(`## drive: waiting

${o}

A dispatch with a \`task\` starts a run all the same.
`,e)}r(J,"showWaiting");async function Q(n,e){s("status","skipped"),c(m(`No run was started. ${n}`)),await p(`## drive: skipped

${l(n)}
`,e)}r(Q,"showSkipped");async function X(n,e){s("status","error"),E(m(n)),await p(`
## drive: error

${l(d(n,g))}
`,e)}r(X,"showTickFailure");function q(n,e){let{run:o,status:i,reason:a,steps:k,flags:P,delivery:$,question:w,summary:h}=n,I=[...k.flatMap(t=>F(t,h)??[]),...h?[S(h).join(`
`)]:[]],v=r(t=>y(n.spent).length>0?` ${t} |`:"","used"),L=k.map(t=>`| ${u(t.name)} | ${t.status} | ${t.attempts} | ${x(t.durationMs)} |${v(y(t.spent).join(" \xB7 "))}`),O={parked:w&&[R(o,w),...T(w)].join(`

`),failed:`To try again from where it failed, run this workflow with \`run\` set to \`${o}\` and \`retry\` ticked.`,interrupted:`To go on, run this workflow with \`run\` set to \`${o}\`.`}[i];return`${[`## drive: ${i}`,`Run \`${o}\``,a&&l(d(a,g)),b(n)&&A,$&&($.url??`The work is on ${u($.branch??$.ref)}.`),[`| Step | Status | Attempts | Time |${v("Used")}`,`| --- | --- | --- | --- |${v("---")}`,...L].join(`
`),...I.map(t=>l(d(t,g))),n.children?.map(t=>`- ${u(j(t))} ${t.url??""}`.trimEnd()).join(`
`),...D(n),P.map(({step:t,text:U})=>`- Flag: ${u(`${t}: ${U}`)}`).join(`
`),e&&O].filter(Boolean).join(`

`)}
`}r(q,"summaryOf");export{z as a,G as b,J as c,Q as d,X as e};
