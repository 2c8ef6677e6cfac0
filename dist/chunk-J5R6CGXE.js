import{createRequire as __require}from'node:module';const require=__require(import.meta.url);
import{a as e}from"./chunk-GJSDDVBV.js";function l({file:r,workflow:o,var:t,model:n,deliver:i}){return{file:r,workflow:o,vars:t,models:n,deliver:i}}e(l,"requestOf");export{l as a};
