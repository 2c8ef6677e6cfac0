import{createRequire as __require}from'node:module';const require=__require(import.meta.url);
import{b as x,c as y}from"./chunk-6657Z55B.js";import{a as w}from"./chunk-2FYOVCHM.js";import{b as r,c as g,k,m as h,n as b}from"./chunk-U77A635Y.js";import{M as i}from"./chunk-VJW4YIHE.js";import{hc as s,lc as u}from"./chunk-F7JVSWAL.js";import{a as c}from"./chunk-GJSDDVBV.js";var j=/^(true|:|exit 0|(echo|printf)\b[^|&;]*)$|(\|\||;)\s*(true|:|exit 0)\s*$/,v=r("a bash command",e=>j.test(e)?"This cannot fail, so it shows nothing. Give a command that fails until the work is done.":null),$=b("key",{version:k,title:i(r("a title",e=>e.includes(`
`)||e.length>200?"Keep it to one short line.":null)),scope:i(h(g(r("a path",x),y))),done:i(h(v)),nothing:i(r("why there is nothing to do"))}),P=`---
title: One line, which becomes the pull request's title
scope: [src/folder, docs/file.md]   # all that may change
done: [a bash command that fails now and passes when the work is done]
---
The objective, in Markdown.`;function W({file:e,text:l}){let t=u(l);if(!t?.frontMatter.trim())return s(e,1,`It needs front matter between two "---" lines:
${P}`);let{value:n,problems:o}=w({file:e,text:t.frontMatter},$);if(n===null)return{value:n,problems:o};let{title:a,scope:m,done:p=[],nothing:d}=n;if(d!==void 0)return a===void 0?{value:{nothing:d},problems:o}:s(e,1,'It has both "nothing" and "title". Keep one.');let f=[a===void 0&&'a "title"',p.length===0&&'a "done" command',t.brief===""&&"an objective below its front matter"];return a===void 0||f.some(Boolean)?s(e,1,`It lacks ${f.filter(Boolean).join(", and ")}.`):{value:{title:a,objective:t.brief,scope:m?.length?m:null,done:p},problems:o}}c(W,"parseWorkPackage");function A({title:e,objective:l,scope:t,done:n}){return[`# ${e}`,l,...t?[`Only these may change: ${t.join(", ")}`]:[],`It is done when each of these exits with 0:
${n.map(o=>`- ${o}`).join(`
`)}`].join(`

`)}c(A,"describePackage");export{P as a,W as b,A as c};
