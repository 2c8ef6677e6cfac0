import * as z from 'zod/mini';
import { reportSchema as reader } from '../../src/review/aggregate/parse-report.js';

/** Where the report's interfaces are. Their comments become the descriptions. */
const TYPES = ['src/review/report.ts', 'src/probes/finding.ts', 'src/models/model.ts'];
const INTERFACE = /(?:^\/\*\* (.*) \*\/\n)?^export interface \w+ \{\n([^]*?)^\}/gm;
const MEMBER = /(?:^ {2}\/\*\* (.*) \*\/\n)?^ {2}(\w+)\??:/gm;

const signature = (names) => names.toSorted((a, b) => a.localeCompare(b, 'en')).join();

/** Objects stay open, because a later release may add fields to version 1. */
export function reportSchema(read) {
  const interfaces = new Map(
    [...TYPES.map(read).join('\n').matchAll(INTERFACE)].map(([, description, body]) => {
      const members = Object.fromEntries([...body.matchAll(MEMBER)].map(([, comment, name]) => [name, comment]));
      return [signature(Object.keys(members)), { description, members }];
    }),
  );
  const described = (node) => {
    if (Array.isArray(node)) return node.map(described);
    if (typeof node !== 'object' || node === null) return node;
    const copy = Object.fromEntries(Object.entries(node).map(([key, value]) => [key, described(value)]));
    const known = node.properties && interfaces.get(signature(Object.keys(node.properties)));
    if (!known) return copy;
    for (const [name, description] of Object.entries(known.members)) {
      if (description) copy.properties[name].description = description;
    }
    return { description: known.description, ...copy };
  };
  return described(z.toJSONSchema(reader, { target: 'draft-7', io: 'input' }));
}
