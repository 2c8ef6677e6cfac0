import{createRequire as __require}from'node:module';const require=__require(import.meta.url);
import{a as o}from"./chunk-ZONI4N27.js";import"./chunk-37URZTPH.js";import"./chunk-VJW4YIHE.js";import"./chunk-P2VJSPHU.js";import"./chunk-F7JVSWAL.js";import"./chunk-GJSDDVBV.js";export{o as connect};
