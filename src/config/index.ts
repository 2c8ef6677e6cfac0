// The config and the lenses.
export { type Config, type ExtendedFile, type Lens, type Settings, type Waiver, exclusionsOf } from './config.js';
export { CONFIG_TOKEN } from './extends/config-token.js';
export { CONFIG_FILE, CONFIG_FILES, LENS_FOLDER, lensNameOf } from './find-files.js';
export { loadSettings } from './load-settings.js';
export { readStandIn } from './read-sources.js';
export { type Checked, type Problem, type Source, describeProblem, refused } from './source.js';
export { splitFrontMatter } from './split-front-matter.js';
