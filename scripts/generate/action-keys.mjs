import { allActions } from '../../src/drive/actions/all-actions.js';
import { keyOf, mapValues } from './key-of.mjs';

const TIME = 'Its time limit, in seconds';
const NAMES = 'Names, which may hold `*`';
const BYTES = 'The size of the answer, counted after decompression';

/** For the policy keys whose field has no `z.meta({ description })`. A key needs no line here to be listed. */
const MEANINGS = {
  'git.clone': {
    allowed_hosts: 'Hosts, over https',
    allowed_urls: 'https, http or file URLs. `*` is one part of the path, and `**` is any number',
    max_time_sec: TIME,
  },
  'docker.build': {
    image_tag_allowlist: 'The names that may be built',
    allowed_base_images: 'For every `FROM`, `COPY --from`, `RUN --mount=from=` and `# syntax=`, after `ARG` expansion',
    context_roots: 'Folders that must hold the context and the Dockerfile',
    allowed_build_args: NAMES,
    max_build_time_sec: TIME,
    layer_cache: 'Whether layers of earlier builds are used',
    pull: 'Whether an absent base is pulled. A short name is pulled from Docker Hub',
    allow_remote_add: 'Whether `ADD` may name a URL or a git repository',
    network: 'For `RUN`, unless the step says `network: false`. Pass a proxy in `build_args`',
  },
  'container.run': {
    allowed_images: 'The images that may be run. An image that the run builds itself must be listed too',
    allowed_commands:
      'Each is the name of a program, which may then take any arguments, or a list of a program and its exact arguments, where `*` stands for any one argument',
    allowed_env: NAMES,
    allow_gpus: "Whether a call may ask for `gpus`. podman finds them through NVIDIA's CDI specification",
    max_run_time_sec: TIME,
    pull: 'Whether an absent image is pulled',
    network: 'Whether the container has a network',
  },
  'web.fetch': {
    allowed_domains: '`host`, `*.host` or `host:port`, by name and for every redirect',
    allow_http: 'Plain http to hosts other than loopback',
    max_bytes: BYTES,
    max_time_sec: TIME,
  },
  'web.search': {
    endpoint: 'Gets a POST of `{"query", "max_results"}`',
    api_key_env: "The runner's variable that is sent as a bearer token",
    max_requests_per_minute: 'A further search is refused. A resumed run counts afresh',
    max_results: 'The most that a search gives',
    max_bytes: BYTES,
    max_time_sec: TIME,
  },
};

/** Each built-in action, with its parameters and its policy keys as `Keys`. */
export const actions = allActions.map(({ type, confined, definition: { description, parameters, limits } }) => ({
  type,
  confined,
  description,
  params: mapValues(parameters, ({ field, json }) => ({ ...keyOf(field), description: json.description })),
  limits: mapValues(limits, (field, name) => {
    const key = keyOf(field);
    return { ...key, description: key.description ?? MEANINGS[type]?.[name] };
  }),
}));

for (const [type, meanings] of Object.entries(MEANINGS)) {
  const limits = actions.find((action) => action.type === type)?.limits ?? {};
  const gone = Object.keys(meanings).find((name) => !(name in limits));
  if (gone) throw new Error(`${type} has no policy key ${gone}. Remove it from scripts/generate/action-keys.mjs.`);
}
