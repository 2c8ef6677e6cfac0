import{createRequire as __require}from'node:module';const require=__require(import.meta.url);
import{a as T,d as w,e as m,f as y}from"./chunk-RCZP54PS.js";import{Fa as p,Gb as l}from"./chunk-F7JVSWAL.js";import{a as i}from"./chunk-GJSDDVBV.js";import{mkdir as I,writeFile as u}from"node:fs/promises";import{devNull as c}from"node:os";import{join as n}from"node:path";async function C(t,o){await I(n(o,"refs"),{recursive:!0}),await u(n(o,"config"),`${j(t.objectFormat)}[core]
bare = true
`),await u(n(o,"HEAD"),`ref: refs/heads/none
`);let O=Object.entries(t.git.env).filter(([e])=>!/^GIT_(?!EXEC_PATH)/.test(e)),s=new p(o,Object.fromEntries(O),t.git.signal).with({GIT_DIR:o,GIT_OBJECT_DIRECTORY:t.objectsDir}).with({GIT_CONFIG_NOSYSTEM:"1",GIT_CONFIG_GLOBAL:c,GIT_ATTR_NOSYSTEM:"1"}).with(t.shallow?{GIT_SHALLOW_FILE:n(t.commonDir,"shallow")}:{}).configured([["core.attributesFile",c],["core.excludesFile",c],["core.safecrlf","false"],["core.protectNTFS",String(process.platform==="win32")],["merge.directoryRenames","false"],["user.name",m.name],["user.email",m.email],...t.settings.filter(([e])=>e==="core.sharedrepository")]),a=new Map,b=l(e=>s.text(["rev-parse","--verify",`${e}^{tree}`])),f=i(async(e,r)=>T(t)&&w(t,e,r)||s.text(["hash-object","-t",e,"-w","--stdin"],{input:r}),"write");return{git:s,write:f,dir:o,objectFormat:t.objectFormat,treeOf:i(async e=>a.get(e)?.tree??b(e),"treeOf"),madeOn:i((e,r)=>a.get(e)?.parents.includes(r)??!1,"madeOn"),async commit(e,r,d){let g=await f("commit",Buffer.from(y(e,r,d,Date.now())));return a.set(g,{tree:e,parents:r}),g}}}i(C,"openWorkStore");function j(t){return t==="sha1"?`[core]
repositoryFormatVersion = 0
`:`[core]
repositoryFormatVersion = 1
[extensions]
objectFormat = ${t}
`}i(j,"formatSettings");export{C as a,j as b};
