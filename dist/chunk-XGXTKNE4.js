import{createRequire as __require}from'node:module';const require=__require(import.meta.url);
import{a as e}from"./chunk-F7JVSWAL.js";import{a as r}from"./chunk-GJSDDVBV.js";var o=class extends e{static{r(this,"StepFailure")}name="StepFailure"};export{o as a};
