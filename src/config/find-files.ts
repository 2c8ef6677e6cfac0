import { listSome } from '../system/index.js';

export const FOLDER = '.review-swarm';
export const CONFIG_FILE = `${FOLDER}/config.yaml`;
export const LENS_FOLDER = `${FOLDER}/lenses`;

export const CONFIG_FILES = [CONFIG_FILE, `${FOLDER}/config.yml`];
const LENS_FILE = /^\.review-swarm\/lenses\/[^/]+\.md$/;
const LIKE_CONFIG = [
  /^(\.github\/|\.config\/)?\.?review[-_]?swarm(rc|(rc|[./]config)?\.(ya?ml|json[c5]?|toml))$/i,
  /^\.review[-_]?swarm\/(lenses\/)?\.?(config|settings|review-swarm)(\.(?!md$)[^/]*)?$/i,
];
const LIKE_LENS =
  /^(\.review[-_]?swarm|\.github\/\.?review-swarm)\/(lens(es)?\/(.*\/)?[^./][^/]*|(?!readme)[^/]+\.md)$/i;

export function lensNameOf(file: string): string {
  return file.replace(/^.*[/\\]|\.md$/gs, '');
}

export interface SettingsFiles {
  /** More than one is a mistake. A folder that has a config's name is listed too. */
  configs: string[];
  /** A file or link that stands where the lenses' folder belongs is listed too. */
  lenses: string[];
  /** About files that look as if they were meant to be read, and are not. */
  notices: string[];
}

/** Picks review-swarm's own files from all the paths of a commit. */
export function findFiles(allPaths: Iterable<string>): SettingsFiles {
  const paths = [...allPaths].filter((path) => /review[-_]?swarm/i.test(path));
  const configs = CONFIG_FILES.filter((name) => paths.some((path) => `${path}/`.startsWith(`${name}/`)));
  const lenses = paths.filter((path) => LENS_FILE.test(path) || path === LENS_FOLDER || path === FOLDER);
  const unread = paths.filter((path) => !configs.includes(path) && !lenses.includes(path));
  const likeConfig = unread.filter((path) => LIKE_CONFIG.some((pattern) => pattern.test(path)));
  const likeLens = unread.filter((path) => LIKE_LENS.test(path) && !likeConfig.includes(path));
  const notice = (files: string[], cure: string): string[] =>
    files.length > 0 ? [`Not read: ${listSome(files)}. ${cure}`] : [];
  return {
    configs,
    lenses,
    notices: [
      ...notice(likeConfig, `The config must be named ${CONFIG_FILE}.`),
      ...notice(likeLens, `A lens must be named ${LENS_FOLDER}/NAME.md.`),
    ],
  };
}
