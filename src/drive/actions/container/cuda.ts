import { type Field, convert, text } from '../../../config/parsing.js';
import { unknownName } from '../../../system/index.js';
import { parseImageName } from './image-name.js';

/** The first CUDA release whose nvcc compiles for each architecture, and the first that no longer does. */
const RELEASES: Record<string, [first: string, dropped?: string]> = {
  sm_30: ['4.2', '11.0'],
  sm_35: ['5.0', '12.0'],
  sm_37: ['6.5', '12.0'],
  sm_50: ['6.0', '13.0'],
  sm_52: ['6.5', '13.0'],
  sm_53: ['7.0', '13.0'],
  sm_60: ['8.0', '13.0'],
  sm_61: ['8.0', '13.0'],
  sm_62: ['8.0', '13.0'],
  sm_70: ['9.0', '13.0'],
  sm_72: ['9.1', '13.0'],
  sm_75: ['10.0'],
  sm_80: ['11.0'],
  sm_86: ['11.1'],
  sm_87: ['11.4'],
  sm_88: ['13.0'],
  sm_89: ['11.8'],
  sm_90: ['11.8'],
  sm_100: ['12.8'],
  sm_101: ['12.8', '13.0'],
  sm_103: ['12.9'],
  sm_110: ['13.0'],
  sm_120: ['12.8'],
  sm_121: ['12.9'],
};

const normalise = (name: string): string => `sm_${name.replace(/^(sm|compute)_?|\.|[af]$/g, '')}`;

/** `sm_89`, `sm89`, `89` and `8.9` are the same. */
export const architectureField: Field<string> = convert(
  text('a GPU architecture such as sm_89', (name) =>
    normalise(name) in RELEASES ? null : unknownName('GPU architecture', name, Object.keys(RELEASES)),
  ),
  normalise,
);

/** The architectures that texts name: as `sm_89` or `compute_89`, or as numbers in a variable like CUDA_ARCH. */
export function architecturesIn(texts: readonly string[]): string[] {
  const named = texts.flatMap((words) => words.match(/(?<![a-z\d])(sm_?|compute_)\d{2,3}(?!\d)/g) ?? []);
  const listed = texts
    .flatMap((words) => words.match(/(?<=CUDA_?ARCH\w*=["']?)\d[\w.;, +-]*/g) ?? [])
    .flatMap((numbers) => numbers.split(/ (?!\d)/)[0]?.match(/\d+(\.\d)?/g) ?? []);
  return [...new Set([...named, ...listed].map(normalise))].filter((name) => name in RELEASES);
}

/** From a name such as nvidia/cuda:13.0.2-devel-ubuntu24.04, or pytorch/pytorch:2.4.0-cuda12.4-cudnn9-devel. */
export function cudaVersionOf(image: string): string | null {
  const { repository, tag } = parseImageName(image);
  const pattern = /(^|\/)nvidia\/cuda$/.test(repository) ? /^(\d+\.\d+)/ : /cuda-?(\d+\.\d+)/;
  return pattern.exec(tag ?? '')?.[1] ?? null;
}

export function cudaProblem(image: string, version: string | null, architectures: readonly string[]): string | null {
  if (version === null) return null;
  const isBefore = (other: string): boolean => version.localeCompare(other, 'en', { numeric: true }) < 0;
  const problems = architectures.flatMap((name) => {
    const [first = '0', dropped] = RELEASES[name] ?? [];
    if (isBefore(first)) return [`too old for ${name}. Use a base with CUDA ${first} or later`];
    return dropped && !isBefore(dropped) ? [`too new for ${name}. Use a base with CUDA before ${dropped}`] : [];
  });
  return problems.length === 0
    ? null
    : `${image} has CUDA ${version}, which is ${problems.join('. It is also ')}, or set cuda_arch to what you compile for.`;
}
