import{createRequire as __require}from'node:module';const require=__require(import.meta.url);
import{a as o}from"./chunk-GJSDDVBV.js";import{createHash as d,randomUUID as y}from"node:crypto";import{existsSync as m,mkdirSync as $,renameSync as b,rmSync as g,utimesSync as h,writeFileSync as j}from"node:fs";import{dirname as a,join as f}from"node:path";import{deflateSync as w}from"node:zlib";function D({settings:t}){return!t.some(([e])=>/^(core\.sharedrepository|extensions\.(refstorage|compatobjectformat))$/.test(e))}o(D,"isPlain");function x(t,e,r){return d(t).update(l(e,r)).update(r).digest("hex")}o(x,"objectId");function S({objectsDir:t},e){return f(t,e.slice(0,2),e.slice(2))}o(S,"loosePath");function I(t,e,r){let s=x(t.objectFormat,e,r),n=S(t,s),i=f(a(n),`tmp_obj_${y()}`);try{return m(n)?h(n,new Date,new Date):($(a(n),{recursive:!0}),j(i,w(Buffer.concat([l(e,r),r])),{mode:292}),b(i,n)),s}catch{return m(i)&&g(i),null}}o(I,"writeObject");function l(t,e){return Buffer.from(`${t} ${e.length}\0`)}o(l,"headerOf");var u={name:"review-swarm",email:"review-swarm@localhost"};function P(t,e,r,s){let n=[t,...e].find(c=>!/^([0-9a-f]{40}|[0-9a-f]{64})$/.test(c));if(n!==void 0)throw new Error(`A commit needs full ids, and "${n}" is not one.`);let i=`${u.name} <${u.email}> ${Math.floor(s/1e3)} +0000`,p=[...new Set(e)].map(c=>`parent ${c}
`).join("");return`tree ${t}
${p}author ${i}
committer ${i}

${r.replaceAll("\0","").trimEnd()}
`}o(P,"commitText");export{D as a,x as b,S as c,I as d,u as e,P as f};
