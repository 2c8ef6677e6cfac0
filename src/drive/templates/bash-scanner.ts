import { type BashWord, CommandList, type TemplateSlot, markSlots, readsScript } from './bash-words.js';
import { type Template, findTemplates } from './find-templates.js';

export const RUN_AS_CODE = `stands where a shell would run its value as code. Pass it as an argument, as in: sh -c 'echo "$1"' sh {{name}}`;

/** Turns each template into a reference to a variable, quoted as its place needs. Those in comments stay. */
export function rewriteCommand(
  command: string,
  variableOf: (name: string) => string,
): { script: string; slots: TemplateSlot[] } {
  if (findTemplates(command).length === 0) return { script: command, slots: [] };
  const slots: TemplateSlot[] = [];
  const scanner = new BashScanner(command, variableOf, slots);
  scanner.commands(false);
  return { script: scanner.script(), slots };
}

// Follows just enough of bash's grammar to know how each template is quoted. Values never enter the script, so a
// misreading here can split a value or show a variable's name, but cannot paste one in.
interface HereDocument {
  delimiter: string;
  quoted: boolean;
  stripTabs: boolean;
  /** The delimiter's place in the output. */
  part: number;
  command: BashWord[];
}

const WORD_END = /[ \t\n;&|()<>]/;
const HERE_DOCUMENT = /(<<-?[ \t]*)((?:'[^']*'|"[^"]*"|\\.|[^\s;&|()<>'"\\])+)/y;

/** As for bash, `((` opens two groups unless both close together. */
function opensArithmetic(text: string, at: number): boolean {
  if (!text.startsWith('((', at)) return false;
  for (let i = at + 2, depth = 1; i < text.length; i++) {
    depth += text[i] === '(' ? 1 : text[i] === ')' ? -1 : 0;
    if (depth === 0) return text[i + 1] === ')';
  }
  return true;
}

class BashScanner {
  private at = 0;
  private readonly parts: string[] = [];
  private readonly templates: Map<number, Template>;
  private readonly pending: HereDocument[] = [];
  /** The slots of the word being read. */
  private current: TemplateSlot[] = [];

  constructor(
    private readonly text: string,
    private readonly variableOf: (name: string) => string,
    private readonly slots: TemplateSlot[],
  ) {
    this.templates = new Map(findTemplates(text).map((template) => [template.start, template]));
  }

  script(): string {
    return this.parts.join('');
  }

  /** Reads commands to the end, or if `nested`, to the parenthesis that closes them. */
  commands(nested: boolean): void {
    const outer = this.current;
    const list = new CommandList();
    while (this.at < this.text.length) {
      if (this.withinCommand(list)) continue;
      const operator = this.text.charAt(this.at);
      this.take(/[^]/y);
      if (operator === '\n') for (const document of this.pending.splice(0)) this.body(document);
      if (operator === ')' && nested && list.isOutermost) break;
      list.separate(operator);
    }
    list.end();
    this.current = outer;
  }

  /** Reads one piece of a command. False at an operator that may end it. */
  private withinCommand(list: CommandList): boolean {
    if (this.take(/[ \t]+|\\\n|#.*/y) || this.hereDocument(list.words)) return true;
    if (this.take(/<<</y)) list.words.push({ text: '<<<', slots: [] });
    else if (this.take(/[<>]\(/y)) this.commands(true);
    else if (this.take(/[<>]&|&>|>\||[<>]/y)) list.redirect();
    else if (!list.inTest && opensArithmetic(this.text, this.at) && this.take(/\(\(/y)) this.arithmetic('(', ')', 2);
    else if (WORD_END.test(this.text.charAt(this.at))) return false;
    else list.add(this.word());
    return true;
  }

  private word(): BashWord {
    const start = this.at;
    const slots = (this.current = []);
    this.until(WORD_END, () => this.bare(false));
    return { text: this.text.slice(start, this.at), slots };
  }

  /** One piece of text outside quotes, or of a `${...}`, which may itself be `quoted`. */
  private bare(quoted: boolean): void {
    // A backslash would escape the quote that follows, and a value needs no escape.
    if (this.text[this.at] === '\\' && this.templates.has(this.at + 1)) this.at++;
    if (this.template('"', '"')) return;
    if (!quoted && this.take(/\$'/y)) this.enclosed(/'/, () => this.template(`'"`, `"$'`) || this.escaped());
    else if (!quoted && this.take(/'/y)) this.enclosed(/'/, () => this.template(`'"`, `"'`) || this.take(/[^]/y));
    else if (this.take(/"/y)) this.enclosed(/"/, () => this.expanded(true));
    else if (!this.substitution(quoted, false)) this.escaped();
  }

  /** One piece of text in double quotes or in a here-document. */
  private expanded(inQuotes: boolean): void {
    if (!this.template('', '') && !this.substitution(true, inQuotes)) this.escaped();
  }

  private escaped(): void {
    if (this.text[this.at] === '\\' && this.templates.has(this.at + 1)) {
      this.parts.push('\\\\');
      this.at++;
    } else this.take(/\\[^]|\$\$|[^]/y);
  }

  private substitution(quoted: boolean, inQuotes: boolean): boolean {
    if (opensArithmetic(this.text, this.at + 1) && this.take(/\$\(\(/y)) this.arithmetic('(', ')', 2);
    else if (this.take(/\$\[/y)) this.arithmetic('[', ']', 1);
    else if (this.take(/\$\(/y)) this.commands(true);
    else if (this.take(/\$\{[#!]?(\w+|[@*])?/y)) {
      if (this.take(/\[/y)) this.arithmetic('[', ']', 1);
      if (this.take(/:(?![-=?+])/y)) this.arithmetic('{', '}', 1);
      else {
        // Single quotes are plain text in a quoted default, but not in a pattern.
        const plain = quoted && !/[#%/]/.test(this.text.charAt(this.at));
        this.enclosed(/\}/, () => this.bare(plain));
      }
    } else return this.backticks(inQuotes);
    return true;
  }

  private arithmetic(open: string, close: string, depth: number): void {
    const first = this.current.length;
    for (let left = depth; left > 0 && this.at < this.text.length;) {
      const char = this.templates.has(this.at) ? '' : this.text[this.at];
      left += char === open ? 1 : char === close ? -1 : 0;
      this.expanded(false);
    }
    markSlots(this.current.slice(first), 'number');
  }

  /** Bash takes one layer of backslashes off the text in backticks, and then reads it as commands. */
  private backticks(inQuotes: boolean): boolean {
    const [whole, inner = ''] = this.match(/`((?:\\[^]|[^\\`])*)`/y) ?? [];
    if (whole === undefined) return false;
    const text = inner.replace(inQuotes ? /\\([\\`$"])/g : /\\([\\`$])/g, '$1');
    const scanner = new BashScanner(text, this.variableOf, this.slots);
    scanner.commands(false);
    // Quotes added inside backticks are misread when those are in quotes themselves, and `$(...)` has no such fault.
    const script = scanner.script();
    this.parts.push(script === text ? whole : `$( ${script}${/#|<</.test(script) ? '\n' : ' '})`);
    return true;
  }

  private hereDocument(command: BashWord[]): boolean {
    const [, operator, word = ''] = this.match(HERE_DOCUMENT) ?? [];
    if (operator === undefined) return false;
    const delimiter = word.replace(/'([^']*)'|"([^"]*)"|\\(.)/g, '$1$2$3');
    const part = this.parts.push(operator, word) - 1;
    this.pending.push({ delimiter, quoted: delimiter !== word, stripTabs: operator.includes('-'), part, command });
    return true;
  }

  private body({ delimiter, quoted, stripTabs, part, command }: HereDocument): void {
    const lines = this.text.slice(this.at).split(/(?<=\n)/);
    const end = lines.findIndex((line) => line.replace(stripTabs ? /^\t+|\n$/g : /\n$/, '') === delimiter);
    const body = lines.slice(0, end < 0 ? undefined : end).join('');
    let closing = lines[end] ?? '';
    this.at += body.length + closing.length;

    const scanner = new BashScanner(body, this.variableOf, this.slots);
    if (!quoted) while (scanner.at < body.length) scanner.expanded(false);
    else if (scanner.templates.size === 0) scanner.take(/[^]*/y);
    else {
      // A quoted body expands nothing. It becomes an unquoted one in which all else is escaped.
      while (scanner.at < body.length) {
        if (!scanner.template('', '')) scanner.parts.push(body.charAt(scanner.at++).replace(/[\\$`]/, '\\$&'));
      }
      let fresh = 'REVIEW_SWARM_END';
      while (body.includes(fresh)) fresh += '_';
      this.parts[part] = fresh;
      closing &&= `${fresh}\n`;
    }
    if (readsScript(command)) markSlots(scanner.current, 'code');
    this.parts.push(scanner.script(), closing);
  }

  private template(before: string, after: string): boolean {
    const template = this.templates.get(this.at);
    if (!template) return false;
    const slot: TemplateSlot = { name: template.name, use: 'text' };
    this.slots.push(slot);
    this.current.push(slot);
    this.parts.push(`${before}\${${this.variableOf(template.name)}}${after}`);
    this.at += template.written.length;
    return true;
  }

  private enclosed(end: RegExp, piece: () => unknown): void {
    this.until(end, piece);
    this.take(/[^]/y);
  }

  private until(end: RegExp, piece: () => unknown): void {
    while (this.at < this.text.length && !end.test(this.text.charAt(this.at))) piece();
  }

  /** Copies what `sticky` matches here. */
  private take(sticky: RegExp): boolean {
    const found = this.match(sticky);
    if (found) this.parts.push(found[0]);
    return found !== null;
  }

  private match(sticky: RegExp): RegExpExecArray | null {
    sticky.lastIndex = this.at;
    const found = sticky.exec(this.text);
    this.at += found?.[0].length ?? 0;
    return found;
  }
}
