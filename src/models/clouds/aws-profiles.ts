// A module of its own, so that the bundle holds this function and not all of its package.
export { parseKnownFiles } from '@smithy/core/config';
