/** The end of a stream, in bounded memory. */
export class OutputTail {
  #text = '';

  constructor(readonly characters: number) {}

  add(text: string): void {
    this.#text += text;
    if (this.#text.length > 2 * this.characters) this.#text = this.text;
  }

  get text(): string {
    return this.#text.length > this.characters
      ? this.#text.slice(-this.characters).replace(/^[\uDC00-\uDFFF]/, '')
      : this.#text;
  }
}
