import{createRequire as __require}from'node:module';const require=__require(import.meta.url);
import"./chunk-P2VJSPHU.js";import{xc as o,yc as r,zc as m}from"./chunk-F7JVSWAL.js";import"./chunk-GJSDDVBV.js";export{r as notARepository,o as planReview,m as stoppedBy};
