import{createRequire as __require}from'node:module';const require=__require(import.meta.url);
import{c as w,e as $,f as p,g as a,l as d}from"./chunk-TIUKZX5C.js";import{a as c,b as l}from"./chunk-KUUZ7ERH.js";import{l as h}from"./chunk-WM3MC6ZN.js";import{a as u,d as f}from"./chunk-742QOZIL.js";import{D as m}from"./chunk-HCREI6LF.js";import{a as e}from"./chunk-GJSDDVBV.js";import{randomUUID as E}from"node:crypto";var R=2e4;async function B(n,o,r){let t=E();p(`::stop-commands::${t}`),p(h(n,{color:!1,links:!1,width:120}).trimEnd()),p(`::${t}::`),a("run",n.run),a("pull-request",n.delivery?.url??""),await d(x(n,o),r)}e(B,"showTick");function C({run:n,status:o,reason:r}){a("status",o);let t=m(u(r??""),4e3);o==="parked"?$(t,{title:`The run ${n} needs a person`}):o!=="completed"&&w(t)}e(C,"concludeTick");async function N(n,o){a("status","waiting"),$(u(`No run was started. ${n.join(" ")}`));let r=n.map(t=>`- ${t}`).join(`
`);await d(`## drive: waiting

${r}

A dispatch with a \`task\` starts a run all the same.
`,o)}e(N,"showWaiting");async function O(n,o){a("status","error"),w(u(n)),await d(`
## drive: error

${l(m(n,R))}
`,o)}e(O,"showTickFailure");function x({run:n,status:o,reason:r,steps:t,flags:k,delivery:s},T){let g=t.map(i=>`| ${c(i.name)} | ${i.status} | ${i.attempts} | ${f(i.durationMs)} |`),v={parked:`To go on, run this workflow with \`run\` set to \`${n}\` and your \`answer\`.`,interrupted:`To go on, run this workflow with \`run\` set to \`${n}\`.`}[o];return`${[`## drive: ${o}`,`Run \`${n}\``,r&&l(m(r,R)),s&&(s.url??`The work is on ${c(s.branch??s.ref)}.`),["| Step | Status | Attempts | Time |","| --- | --- | --- | --- |",...g].join(`
`),k.map(({step:i,text:y})=>`- Flag: ${c(`${i}: ${y}`)}`).join(`
`),T&&v].filter(Boolean).join(`

`)}
`}e(x,"summaryOf");export{B as a,C as b,N as c,O as d};
