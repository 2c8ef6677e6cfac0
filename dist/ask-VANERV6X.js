import{createRequire as __require}from'node:module';const require=__require(import.meta.url);
import{a as r,b as t}from"./chunk-4Z32TV7S.js";import{a as s}from"./chunk-OPNDKG4M.js";import"./chunk-SJJ6M6CW.js";import"./chunk-NRJIMFN7.js";import"./chunk-MXKD3YRG.js";import"./chunk-NAA3XFZM.js";import"./chunk-GJSDDVBV.js";var u=/^(yes|y|ok|okay|approved?|lgtm|go ahead)[.!]?$/i,d={changesNothing:!0,async perform({step:n,state:o,values:a}){let e=o.answered?o.answers.at(-1):void 0,i=n.onFailure?`

Answer "yes" to go on. Any other answer is passed on as a request for changes.`:"";return e?n.onFailure===null||u.test(e.answer.trim())?r(e.answer):{...t(`${e.by} asks for changes:
${e.answer}`),output:e.answer,final:!0,byPerson:!0}:{...r(""),stop:{status:"parked",reason:s(n.question,a)+i}}}};export{d as kind};
