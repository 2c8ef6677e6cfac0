import{createRequire as __require}from'node:module';const require=__require(import.meta.url);
import{a as o}from"./chunk-GJSDDVBV.js";function c(i){let n=i.split(/\r?\n/),t=n.findIndex(e=>e.trim()!=="");if(n[t]?.trim()!=="---")return{frontMatter:"",brief:i.trim(),line:1};let r=n.findIndex((e,l)=>l>t&&e.trimEnd()==="---");if(r<0)return null;let s=`
`.repeat(t+1)+n.slice(t+1,r).join(`
`),f=n.slice(r+1).join(`
`);return{frontMatter:s,brief:f.trim(),line:r+2}}o(c,"splitFrontMatter");export{c as a};
