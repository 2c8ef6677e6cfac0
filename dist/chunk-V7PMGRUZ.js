import{createRequire as __require}from'node:module';const require=__require(import.meta.url);
import{a as f}from"./chunk-LTBB7GVG.js";import{b as g}from"./chunk-75AE2AIN.js";import{a as o}from"./chunk-GJSDDVBV.js";import{mkdir as I,writeFile as l}from"node:fs/promises";import{devNull as m}from"node:os";import{join as n}from"node:path";var p={name:"review-swarm",email:"review-swarm@localhost"};async function b(r,t){await I(n(t,"refs"),{recursive:!0}),await l(n(t,"config"),`${O(r.objectFormat)}[core]
bare = true
`),await l(n(t,"HEAD"),`ref: refs/heads/none
`);let T=Object.entries(r.git.env).filter(([e])=>!/^GIT_(?!EXEC_PATH)/.test(e)),s=new g(t,Object.fromEntries(T),r.git.signal).with({GIT_DIR:t,GIT_OBJECT_DIRECTORY:r.objectsDir}).with({GIT_CONFIG_NOSYSTEM:"1",GIT_CONFIG_GLOBAL:m,GIT_ATTR_NOSYSTEM:"1"}).with(r.shallow?{GIT_SHALLOW_FILE:n(r.commonDir,"shallow")}:{}).configured([["core.attributesFile",m],["core.excludesFile",m],["core.safecrlf","false"],["core.protectNTFS",String(process.platform==="win32")],["merge.directoryRenames","false"],["user.name",p.name],["user.email",p.email],...r.settings.filter(([e])=>e==="core.sharedrepository")]),a=new Map,u=f(e=>s.text(["rev-parse","--verify",`${e}^{tree}`]));return{git:s,dir:t,objectFormat:r.objectFormat,treeOf:o(async e=>a.get(e)?.tree??u(e),"treeOf"),madeOn:o((e,i)=>a.get(e)?.parents.includes(i)??!1,"madeOn"),async commit(e,i,w){let d=`${w.replaceAll("\0","").trimEnd()}
`,c=await s.text(["commit-tree",...i.flatMap(y=>["-p",y]),e],{input:d});return a.set(c,{tree:e,parents:i}),c}}}o(b,"openWorkStore");function O(r){return r==="sha1"?`[core]
repositoryFormatVersion = 0
`:`[core]
repositoryFormatVersion = 1
[extensions]
objectFormat = ${r}
`}o(O,"formatSettings");export{p as a,b,O as c};
