import{createRequire as __require}from'node:module';const require=__require(import.meta.url);
import{k as a,l as b,m as c}from"./chunk-DYUM5HNF.js";import"./chunk-B5WEDHXU.js";import"./chunk-O7CK2BB7.js";import"./chunk-GJSDDVBV.js";export{a as BaseAnthropic,b as NO_AMBIENT_OPTIONS,c as withOnlyHeaders};
