import{createRequire as __require}from'node:module';const require=__require(import.meta.url);
import{a as u,l as w}from"./chunk-J2GKWQME.js";import{U as b,s as h,v as f}from"./chunk-OXLMFJLO.js";import{a as n}from"./chunk-GJSDDVBV.js";var p=class{constructor(t){this.source=t}source;static{n(this,"Markup")}};function o(e,...t){return new p(e.map((r,a)=>r.replace(/\n +/g,`
`)+g(t[a])).join(""))}n(o,"markup");function z(e){return e.replace(/[&<>"']/g,t=>`&#${t.charCodeAt(0)};`)}n(z,"escapeHtml");function E(...e){return new p(e.map(g).filter(Boolean).join(" \xB7 "))}n(E,"dotted");function g(e){return e==null||e===!1?"":e instanceof p?e.source:typeof e=="object"?e.map(g).join(""):z(u(String(e)))}n(g,"sourceOf");import{createHash as q}from"node:crypto";var y=`
:root {
  --page: #f8f8f6; --card: #fff; --sunk: #f3f3f0; --line: #deded9; --ink: #1d1f23; --muted: #5a5e66;
  --good: #17692f; --good-wash: #e6f6ea; --bad: #b3202a; --bad-wash: #fdecec;
  --warn: #7d5200; --warn-wash: #fcf3d9; --info: #1d56b0; --info-wash: #e9f0fc;
  --keyword: #8a2fa8; --string: #0c5f66; --literal: #964300; --name: #1d4fa8;
  --sans: Inter, system-ui, -apple-system, 'Segoe UI', Roboto, sans-serif;
  --mono: ui-monospace, 'SF Mono', 'JetBrains Mono', 'Cascadia Mono', Menlo, Consolas, monospace;
}
@media screen and (prefers-color-scheme: dark) {
  :root {
    --page: #111316; --card: #191c20; --sunk: #21252a; --line: #33383f; --ink: #e4e6e9; --muted: #a2a9b3;
    --good: #6fd08c; --good-wash: #172c20; --bad: #ff9490; --bad-wash: #361d20;
    --warn: #e8bd5c; --warn-wash: #322a15; --info: #8cb8ff; --info-wash: #1a2740;
    --keyword: #d5a6f5; --string: #83d3d0; --literal: #f2b27c; --name: #96bdff;
  }
}
.good { --tone: var(--good); --wash: var(--good-wash) }
.bad { --tone: var(--bad); --wash: var(--bad-wash) }
.warn { --tone: var(--warn); --wash: var(--warn-wash) }
.info { --tone: var(--info); --wash: var(--info-wash) }
.quiet { --tone: var(--muted); --wash: var(--sunk) }

* { box-sizing: border-box; margin: 0 }
[hidden] { display: none !important }
body { max-width: 90rem; margin: auto; padding: 1.75rem clamp(.75rem, 3vw, 2.5rem); background: var(--page);
  color: var(--ink); font: .875rem/1.55 var(--sans); overflow-wrap: anywhere; -webkit-text-size-adjust: 100% }
h1 { margin: .5rem 0 .35rem; font-size: clamp(1.25rem, 3vw, 1.7rem); font-weight: 600; line-height: 1.25;
  letter-spacing: -.02em }
h2 { font-size: 1.0625rem; font-weight: 600; letter-spacing: -.01em }
h3, h4, strong { font-size: inherit; font-weight: 600 }
code, pre, kbd { font-family: var(--mono); font-size: .78rem; font-variant-ligatures: none; tab-size: 4 }
pre { padding: .5rem .7rem; border-radius: 6px; background: var(--sunk); white-space: pre-wrap }
blockquote { padding-left: .8rem; border-left: 2px solid var(--line); color: var(--muted) }
blockquote > * + * { margin-top: .4rem }
ul { padding-left: 1.2rem }
ol { padding-left: 1.9rem }
a { color: var(--info) }
:focus-visible { outline: 2px solid var(--info); outline-offset: 2px }
section:focus-visible { outline-offset: 6px }
section { margin-top: 2rem }
footer { margin-top: 3rem; color: var(--muted); font-size: .78rem }
summary { cursor: pointer }

.skip { position: absolute; top: -4rem; z-index: 3; padding: .5rem .8rem; border-radius: 6px; background: var(--card) }
.skip:focus { top: .5rem }
.muted, .masthead { color: var(--muted); font-weight: 400 }
.verdict { display: inline-block; margin-right: .3rem; padding: .2rem .65rem; border-radius: 6px; background: var(--tone);
  color: var(--page); font-size: .7em; letter-spacing: 0; vertical-align: .12em; print-color-adjust: exact }
.heading { display: flex; flex-wrap: wrap; align-items: baseline; gap: 0 .75rem }
section > .heading { margin-bottom: .6rem }
.badge { display: inline-block; padding: 0 .5rem; border-radius: 1rem; background: var(--wash); color: var(--tone);
  font-size: .75rem; font-weight: 600; line-height: 1.35rem; white-space: nowrap }
.callout { margin-top: .6rem; padding: .5rem .75rem; border-radius: 6px; background: var(--wash) }
.callout > * + * { margin-top: .4rem }
.notices { margin: .75rem 0; padding: 0 0 0 .8rem; border-left: 2px solid var(--warn); color: var(--muted);
  list-style: none }
.notices > li + li { margin-top: .25rem }
.plain, .scroll { border: 1px solid var(--line); border-radius: 8px; background: var(--card) }
.plain { padding: 0; list-style: none }
.plain > li { padding: .5rem .9rem }
.plain > li + li { border-top: 1px solid var(--line) }
.plain .muted { margin-left: .4rem }
.scroll { overflow: auto }
.fold { margin-top: .15rem }
.scroll + .fold { margin-top: .6rem }
.fold > summary { width: fit-content; padding: .15rem 0; color: var(--muted) }
table { width: 100%; border-collapse: collapse }
th, td { padding: .45rem .9rem; font-weight: 400; text-align: left; vertical-align: baseline }
td.text { min-width: 6.5rem }
thead th { color: var(--muted); font-size: .75rem; font-weight: 500; white-space: nowrap }
tbody th { min-width: 9rem }
tbody tr { border-top: 1px solid var(--line) }
.figure { text-align: right; font-variant-numeric: tabular-nums; white-space: nowrap }
/* A narrow screen has no room for columns, so each row becomes a paragraph of labelled values. */
@media (max-width: 56rem) {
  table, tbody { display: block }
  thead { display: none }
  tbody tr { display: flex; flex-wrap: wrap; gap: .1rem 1rem; padding: .5rem .9rem }
  tbody tr:first-child { border-top: 0 }
  tbody th { width: 100%; padding: 0; font-weight: 600 }
  td, td.text { min-width: 0; padding: 0 }
  td:empty { display: none }
  td::before { content: attr(data-column) ' '; color: var(--muted); font-size: .75rem }
}
`;function D({title:e,skipTo:t,header:r,main:a,script:i,...l}){let d=y+l.style,s=`default-src 'none'; ${`style-src ${x(d)}; script-src ${x(i)}`}; base-uri 'none'; form-action 'none'`;return o`<!doctype html>
    <html lang="en" data-generator="review-swarm">
    <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${new p(s)}">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <meta name="color-scheme" content="light dark">
    <title>${e}</title>
    <style>${new p(d)}</style>
    </head>
    <body>
    <a class="skip" href="#${t.id}">${t.label}</a>
    <header>${r}</header>
    <main>${a}</main>
    <footer>Made by review-swarm ${b()}. Values that look secret are masked.</footer>
    <script>${new p(i)}</script>
    </body>
    </html>\n`.source}n(D,"page");function x(e){return`'sha256-${q("sha256").update(e).digest("base64")}'`}n(x,"hashOf");var k=200;function G(e,t){return o`<span class="badge ${e}">${t}</span>`}n(G,"badge");function J(e,t,r,a=null){return o`<section id="${e}" aria-labelledby="${e}-title" tabindex="-1">
    <div class="heading"><h2 id="${e}-title">${t}</h2>${a&&o`<p class="muted">${a}</p>`}</div>
    ${r}</section>\n`}n(J,"section");function U(e,t){let r=t.length-k,a=[...t.slice(0,k),...r>0?[`${h(r,"more is","more are")} left out.`]:[]];return t.length>0&&o`<ul class="${e}">${a.map(i=>o`<li>${i}</li>`)}</ul>`}n(U,"list");function Q(e,t){return t&&o`<details class="fold"><summary>${e}</summary>${t}</details>`}n(Q,"folded");function T(e,t){return o`<div class="scroll" role="group" aria-label="${e}" tabindex="0">${t}</div>`}n(T,"scrolling");function W(e,t,r,a){let i=n(s=>s<a?"text":"figure","kind"),l=n((s,c)=>c===0?o`<th scope="row">${s}</th>`:o`<td class="${i(c)}" data-column="${t[c]}">${s}</td>`,"cell"),d=t.map((s,c)=>o`<th scope="col" class="${i(c)}">${s}</th>`),m=r.map(s=>o`<tr>${s.map(l)}</tr>\n`);return T(e,o`<table><thead><tr>${d}</tr></thead><tbody>${m}</tbody></table>`)}n(W,"table");var C=1e4,v={quote:/^\s*> ?/,bullet:/^\s*[-*] +/,number:/^\s*\d{1,3}[.)] +/},j=["quote","bullet","number"],I=/(?<!`)(`{1,3})(?!`)(.+?)(?<!`)\1(?!`)|\*\*(?=\S)([^*`]+)\*\*/g;function oe(e){return w(u(f(e,C)).split(`
`)).map(({language:t,lines:r})=>t===null?M(r).map(S):o`<pre><code>${r.join(`
`)}</code></pre>`)}n(oe,"prose");function $(e){let t=u(f(e,C)),r=[],a=0;for(let{0:i,2:l,3:d,index:m}of t.matchAll(I))r.push(t.slice(a,m),l?o`<code>${l}</code>`:o`<strong>${d}</strong>`),a=m+i.length;return[...r,t.slice(a)]}n($,"inline");function M(e){let t=[],r=null;for(let a of e){let i=j.find(m=>v[m].test(a))??"text",l=i==="text"?a:a.replace(v[i],""),d=Number.parseInt(a,10);a.trim()===""?r=null:r?.kind===i&&(i!=="number"||d===r.start+r.lines.length)?r.lines.push(l):t.push(r={kind:i,lines:[l],start:d})}return t}n(M,"runsOf");function S({kind:e,lines:t,start:r}){if(e==="text")return o`<p>${$(t.join(`
`))}</p>`;if(e==="quote")return o`<blockquote>${M(t.map(R)).map(S)}</blockquote>`;let a=t.map(i=>o`<li>${$(i)}</li>`);return e==="bullet"?o`<ul>${a}</ul>`:o`<ol start="${r}">${a}</ol>`}n(S,"block");function R(e){return e.replace(/^[\s>]+/,"")}n(R,"unquoted");export{p as a,o as b,z as c,E as d,D as e,G as f,J as g,U as h,Q as i,T as j,W as k,oe as l,$ as m};
