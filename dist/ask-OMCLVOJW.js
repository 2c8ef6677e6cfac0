import{createRequire as __require}from'node:module';const require=__require(import.meta.url);
import{b as n,c as t}from"./chunk-PEVIKJ54.js";import{a as s}from"./chunk-F4FWO4FS.js";import"./chunk-C74PZLWP.js";import"./chunk-XGXTKNE4.js";import"./chunk-P2VJSPHU.js";import"./chunk-F7JVSWAL.js";import"./chunk-GJSDDVBV.js";var p=/^(yes|y|ok|okay|approved?|lgtm|go ahead)[.!]?$/i,d={changesNothing:!0,async perform({step:r,state:o,values:a}){let e=o.answered?o.answers.at(-1):void 0,i=r.onFailure?`

Answer "yes" to go on. Any other answer is passed on as a request for changes.`:"";return e?r.onFailure===null||p.test(e.answer.trim())?n(e.answer):{...t(`${e.by} asks for changes:
${e.answer}`),output:e.answer,final:!0,byPerson:!0}:{...n(""),stop:{status:"parked",reason:s(r.question,a)+i}}}};export{d as kind};
