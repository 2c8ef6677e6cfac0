import{createRequire as __require}from'node:module';const require=__require(import.meta.url);
import{c as g}from"./chunk-ILT256CG.js";import"./chunk-6657Z55B.js";import{b as c,c as w}from"./chunk-PEVIKJ54.js";import"./chunk-2FYOVCHM.js";import"./chunk-U77A635Y.js";import"./chunk-SOQKPS4U.js";import"./chunk-VJW4YIHE.js";import"./chunk-UDJEOOQ7.js";import"./chunk-P2VJSPHU.js";import{Wb as u,ca as d}from"./chunk-F7JVSWAL.js";import{a as l}from"./chunk-GJSDDVBV.js";var $={changesNothing:!0,async preflight(r,o,t){(await v(r,o,r.journal.state.base,t)).stop.abort()},async perform({run:r,step:o,start:t,log:i,signal:p}){let a=await v(r,o,t,p),e=await u(a).finally(()=>a.stop.abort()),n=[e.line,...e.notices,...f(e,"blocker"),...f(e,"concern")].join(`

`);if(i(`${n}
`),e.verdict==="passed")return{...c(n),verdict:e.line};if(e.verdict==="failed")return{...w(["The review found blockers:",...f(e,"blocker")].join(`

`)),output:n,final:!0};let s=e.lenses.flatMap(({name:k,error:m})=>m===null?[]:`${k}: ${m}`);return{...c(n),stop:{status:"parked",reason:["The review could not finish. Any answer runs it again.",...s].join(`
`)}}}};function v({project:r,journal:o},{lenses:t,models:i},p,a){let{base:e,package:n}=o.state,s=n?g(n):"";return r.planReview({target:{kind:"local",base:e,head:p,description:s},lenses:t,models:i,signal:a})}l(v,"plan");function f({lenses:r},o){return r.flatMap(({findings:t})=>t.filter(i=>i.severity===o)).map(({rule:t,path:i,line:p,title:a,body:e,quote:n})=>[`${o} (${t})${i===null?"":` at ${d(i,p)}`}: ${a}`,n.replace(/^(?=.)/gm,"> "),e].filter(Boolean).join(`
`))}l(f,"listed");export{$ as kind};
