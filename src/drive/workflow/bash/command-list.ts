import { type BashWord, fromName, judgeWords } from './judge-words.js';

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
