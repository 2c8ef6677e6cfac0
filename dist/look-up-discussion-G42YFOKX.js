import{createRequire as __require}from'node:module';const require=__require(import.meta.url);
import{a as o}from"./chunk-Z3ZK2KBA.js";import"./chunk-37URZTPH.js";import"./chunk-VJW4YIHE.js";import"./chunk-P2VJSPHU.js";import"./chunk-F7JVSWAL.js";import"./chunk-GJSDDVBV.js";export{o as lookUpDiscussion};
