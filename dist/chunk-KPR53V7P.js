import{createRequire as __require}from'node:module';const require=__require(import.meta.url);
import{b as h}from"./chunk-W2S7OU7M.js";import{c as f,e as w,f as c,g as s,l as d}from"./chunk-46WJ22PA.js";import{U as $,fa as p,ha as u,ia as l,y as m}from"./chunk-F7JVSWAL.js";import{a as e}from"./chunk-GJSDDVBV.js";import{randomUUID as j}from"node:crypto";var R=2e4;async function N(n,o,r){let t=j();c(`::stop-commands::${t}`),c(h(n,{color:!1,links:!1,width:120}).trimEnd()),c(`::${t}::`),s("run",n.run),s("pull-request",n.delivery?.url??""),await d(E(n,o),r)}e(N,"showTick");function O({run:n,status:o,reason:r}){s("status",o);let t=m(p(r??""),4e3);o==="parked"?w(t,{title:`The run ${n} needs a person`}):o!=="completed"&&f(t)}e(O,"concludeTick");async function U(n,o){s("status","waiting"),w(p(`No run was started. ${n.join(" ")}`));let r=n.map(t=>`- ${t}`).join(`
`);await d(`## drive: waiting

${r}

A dispatch with a \`task\` starts a run all the same.
`,o)}e(U,"showWaiting");async function _(n,o){s("status","error"),f(p(n)),await d(`
## drive: error

${l(m(n,R))}
`,o)}e(_,"showTickFailure");function E({run:n,status:o,reason:r,steps:t,flags:k,delivery:a},v){let T=t.map(i=>`| ${u(i.name)} | ${i.status} | ${i.attempts} | ${$(i.durationMs)} |`),g={parked:`To go on, run this workflow with \`run\` set to \`${n}\` and your \`answer\`.`,interrupted:`To go on, run this workflow with \`run\` set to \`${n}\`.`}[o];return`${[`## drive: ${o}`,`Run \`${n}\``,r&&l(m(r,R)),a&&(a.url??`The work is on ${u(a.branch??a.ref)}.`),["| Step | Status | Attempts | Time |","| --- | --- | --- | --- |",...T].join(`
`),k.map(({step:i,text:y})=>`- Flag: ${u(`${i}: ${y}`)}`).join(`
`),v&&g].filter(Boolean).join(`

`)}
`}e(E,"summaryOf");export{N as a,O as b,U as c,_ as d};
