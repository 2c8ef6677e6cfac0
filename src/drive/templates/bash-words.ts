/** How bash takes the value of one template: as text, as arithmetic, or as commands. */
export interface TemplateSlot {
  name: string;
  use: 'text' | 'number' | 'code';
}

export interface BashWord {
  /** As written. */
  text: string;
  /** The templates directly in it, and not those in a command that it substitutes. */
  slots: TemplateSlot[];
}

const SHELL = /^(.*\/)?(ba|da|z|k|a)?sh$/;
const COMPARISON = /^-(eq|ne|lt|le|gt|ge)$/;
const BEFORE_COMMAND = /^(if|then|elif|else|while|until|do|time|builtin|command|exec|[!{]|\w+=.*)$/s;

export function markSlots(slots: readonly TemplateSlot[] | undefined, use: TemplateSlot['use']): void {
  for (const slot of slots ?? []) if (slot.use !== 'code') slot.use = use;
}

/** A command's words, from its name on. */
function fromName(words: readonly BashWord[]): BashWord[] {
  const start = words.findIndex(({ text }) => !BEFORE_COMMAND.test(text));
  return start < 0 ? [] : words.slice(start);
}

/** Whether the command is a shell that takes its script from standard input. */
export function readsScript(words: readonly BashWord[]): boolean {
  const [name, ...rest] = fromName(words).map(({ text }) => text);
  return SHELL.test(name ?? '') && (rest.includes('-s') || rest.every((text) => /^(-|pipefail$|\d$)/.test(text)));
}

/** Marks the templates that one simple command would evaluate, however well they are quoted. */
function judgeWords(words: readonly BashWord[]): void {
  for (const { text, slots } of words) {
    const subscript = /^\w+\[(.*?)\]\+?=/s.exec(text)?.[1] ?? '';
    markSlots(slots.slice(0, subscript.split('{{').length - 1), 'number');
  }
  const [name, ...rest] = fromName(words);
  const all = rest.flatMap(({ slots }) => slots);
  const hasFlag = (letter: string): number =>
    rest.findIndex(({ text }) => /^-[a-z]+$/i.test(text) && text.includes(letter));
  if (name?.text === 'eval') markSlots(all, 'code');
  if (name?.text === 'trap') markSlots(rest.find(({ text }) => text !== '--')?.slots, 'code');
  if (name?.text === 'let') markSlots(all, 'number');
  if (/^(declare|local|typeset)$/.test(name?.text ?? '') && hasFlag('i') >= 0) markSlots(all, 'number');
  if (name?.text === '[[') {
    rest.forEach(({ text }, i) => {
      if (text === '-v') markSlots(rest[i + 1]?.slots, 'code');
      if (COMPARISON.test(text)) for (const side of [i - 1, i + 1]) markSlots(rest[side]?.slots, 'number');
    });
  }
  const input = words.findIndex(({ text }) => text === '<<<');
  if (input >= 0 && readsScript(words.slice(0, input))) markSlots(words[input + 1]?.slots, 'code');
  // A shell may be another program's argument, as in `timeout 5 sh -c ...`.
  const shell = words.findIndex(({ text }) => SHELL.test(text));
  const after = shell < 0 ? [] : words.slice(shell + 1);
  const script = after.findIndex(({ text }) => !/^(-|pipefail$)/.test(text));
  if (after.slice(0, Math.max(script, 0)).some(({ text }) => /^-[a-z]*c[a-z]*$/.test(text))) {
    markSlots(after[script]?.slots, 'code');
  }
}

/** Gathers a list of commands word by word, and judges each command as it ends. */
export class CommandList {
  /** Of the command being read. */
  words: BashWord[] = [];
  #depth = 0;
  #cases = 0;
  #redirected = false;

  /** Inside `[[ ]]`, operators neither redirect nor end the command. */
  get inTest(): boolean {
    return fromName(this.words)[0]?.text === '[[' && !this.words.some(({ text }) => text === ']]');
  }

  /** Whether a `)` here closes the list itself. Inside `case`, one with no partner ends a pattern. */
  get isOutermost(): boolean {
    return this.#depth === 0 && this.#cases === 0;
  }

  add(word: BashWord): void {
    if (fromName(this.words).length === 0) this.#cases += Number(word.text === 'case') - Number(word.text === 'esac');
    if (!this.#redirected) this.words.push(word);
    this.#redirected = false;
  }

  /** The next word names a file, and is no part of the command. */
  redirect(): void {
    this.#redirected = !this.inTest;
  }

  separate(operator: string): void {
    this.#depth = Math.max(0, this.#depth + Number(operator === '(') - Number(operator === ')'));
    if (!this.inTest) this.end();
  }

  end(): void {
    judgeWords(this.words);
    this.words = [];
    this.#redirected = false;
  }
}
