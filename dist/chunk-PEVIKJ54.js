import{createRequire as __require}from'node:module';const require=__require(import.meta.url);
import{a as e}from"./chunk-GJSDDVBV.js";var a="It exited with code 75, and printed nothing.";function c(t){return{output:t,code:0,failure:null}}e(c,"succeeded");function d(t){return{output:"",code:1,failure:t}}e(d,"failed");function l({run:t,step:n,sandbox:r,log:o,signal:i}){let{workflow:s,facts:p,project:u}=t;return{shell:r,policy:s.policy,run:p,env:u.env,network:n.network,log:o,signal:i}}e(l,"actionContext");function m({journal:t},n){return n.scope??t.state.package?.scope??null}e(m,"scopeOf");function f({answers:t}){return t.map(({question:n,by:r,answer:o})=>`A person was asked:
${n}

${r} answered:
${o}`)}e(f,"describeAnswers");export{a,c as b,d as c,l as d,m as e,f};
