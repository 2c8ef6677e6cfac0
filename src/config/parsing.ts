// A second entry, for code that reads YAML. It is apart so that a review with no config does not load the parser.
export { commandNotices } from './command-notices.js';
export { modelProblem } from './config-schema.js';
export { MAX_EXTENDS_DEPTH } from './extends/read-layers.js';
export {
  type Field,
  about,
  convert,
  expand,
  expected,
  flag,
  glob,
  list,
  mapping,
  number,
  oneOf,
  splitIssue,
  text,
  version,
} from './yaml/fields.js';
export { type YamlDocument, parseYaml, readYaml } from './yaml/parse-yaml.js';
