// The config and the lenses.
export { type Config, type Lens, type Settings, exclusionsOf } from './config.js';
export { CONFIG_FILE } from './find-files.js';
export { loadSettings } from './load-settings.js';
export { readStandIn } from './read-sources.js';
export { type Checked, type Problem, type Source, describeProblem, refused } from './source.js';
export { splitFrontMatter } from './split-front-matter.js';
