/** The end of a stream, in bounded memory. Pieces are joined only when it is read: most of a long stream never is. */
export class OutputTail {
  readonly #pieces: string[] = [];
  #length = 0;

  constructor(readonly characters: number) {}

  add(text: string): void {
    this.#pieces.push(text);
    this.#length += text.length;
    if (this.#length <= 2 * this.characters) return;
    let old = 0;
    for (const { length } of this.#pieces) {
      if (this.#length - length < this.characters) break;
      this.#length -= length;
      old++;
    }
    this.#pieces.splice(0, old);
  }

  get text(): string {
    const text = this.#pieces.join('');
    return text.length > this.characters ? text.slice(-this.characters).replace(/^[\uDC00-\uDFFF]/, '') : text;
  }
}
