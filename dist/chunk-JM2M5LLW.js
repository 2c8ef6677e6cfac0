import{createRequire as __require}from'node:module';const require=__require(import.meta.url);
import{L as a}from"./chunk-OXLMFJLO.js";import{a as s}from"./chunk-GJSDDVBV.js";var b=["full","quiet","folded"],S=["writers","others"];function y(n,e){return{lenses:n.filter(t=>t.byDefault).map(t=>t.name),enforce:!0,comments:"full",dismiss:"writers",models:{},effort:"high",faults:!0,ignore:[],context:[],rules:new Map(e.map(({rule:t,severity:i,options:l})=>[t,{severity:i,options:{...l}}])),patterns:[],boundaries:[],generated:[],verify:[],prove:{test:null,only:null,prepare:null,services:[],minutes:10,require:!1},imports:{},waivers:[],budget:{tokens:15e5,minutes:15,contextTokens:128e3},prices:[]}}s(y,"defaultConfig");function v({ignore:n,generated:e}){return{ignored:a(n),generated:a(e.map(({path:t})=>t))}}s(v,"exclusionsOf");var c=/^---(\s+#.*)?$/,f=/^(-{4,}|-?[–—][-–—]?)$/;function R(n){let e=d(n.replace(/\r\n?/g,`
`)).split(`
`),t=e.findIndex(r=>r.trim()!==""),i=e[t]?.trim()??"",l=f.test(i)&&/^[a-z]+:/.test(e[t+1]??"");if(!c.test(i)&&!l)return{frontMatter:"",brief:e.join(`
`).trim(),line:1};let u=s(r=>c.test(r)||f.test(r)||r==="...","closes"),o=e.findIndex((r,m)=>m>t&&u(r.trimEnd()));if(o<0)return null;let p=`
`.repeat(t+1)+e.slice(t+1,o).join(`
`),g=e.slice(o+1).join(`
`);return{frontMatter:p,brief:g.trim(),line:o+2}}s(R,"splitFrontMatter");function d(n){let e=n.replace(/^[\u200B\u2060]+/,"");return/^\s*`{3,}\w* *\n---\s/.test(e)?e.replace(/`+\w*/,"").replace(/\n`{3,}\s*$/,""):e}s(d,"unwrap");export{b as a,S as b,y as c,v as d,R as e};
