import type { Finding } from '../../../probes/index.js';
import { plural } from '../../../system/index.js';
import { ALTERED, type ProofStep, fitProof, isAltered, shownProof } from '../../shown-proof.js';
import { type Content, type Markup, markup } from '../markup.js';
import { folded } from '../parts.js';
import { inline } from '../prose.js';

const ROOM = { output: true, longest: 200_000 };
const MOST_UNFOLDED_LINES = 24;

/** Nothing, unless the finding was reproduced. */
export function proofView(finding: Finding): Content {
  const proof = shownProof(finding);
  if (!proof) return null;
  const { steps, leftOut } = fitProof(proof.steps, ROOM);
  return markup`<div class="proof"><h5>${proof.label}</h5><p>${inline(proof.claim)}</p>
    ${steps.map(stepView)}${leftOut !== '' && markup`<p class="muted">${leftOut}</p>`}</div>`;
}

/** The page's script shows the button, since it works only with that. */
function stepView(step: ProofStep): Markup {
  const { kind, caption, text } = step;
  const lines = text.split(/(?<=\n)/);
  const code = markup`<pre><code>${kind === 'patch' ? lines.map(patchLine) : text}</code></pre>`;
  const copy = kind !== 'output' && markup`<button type="button" class="copy" hidden>Copy</button>`;
  return markup`<div class="step"><p class="caption"><span>${inline(caption)}</span>${copy}</p>
    ${lines.length > MOST_UNFOLDED_LINES ? folded(plural(lines.length, 'line'), code) : code}
    ${isAltered(step) && markup`<p class="muted">${ALTERED}</p>`}</div>`;
}

function patchLine(line: string): Markup {
  const kind = /^(?:@@|--- |\+\+\+ )/.test(line) ? 'muted' : { '+': 'added', '-': 'removed' }[line.charAt(0)];
  return markup`<span class="${kind}">${line}</span>`;
}
