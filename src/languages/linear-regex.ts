import { UserError, clip, messageOf } from '../system/index.js';

export type TextTest = (text: string) => boolean;

const LOOK_AROUND = /\(\?<?[=!]/;
const BACK_REFERENCE = /\\([1-9]|k)|\(\?P=/;

/** A user's regular expression, matched in time that is linear in the text. Throws a `UserError` for a bad one. */
export async function compileRegex(source: string): Promise<TextTest> {
  const { RE2JS } = await import('re2js');
  try {
    const regex = RE2JS.compile(source.normalize());
    return (text) => regex.test(text.normalize());
  } catch (error) {
    const detail = messageOf(error).replace(/^error parsing regexp: /, '');
    const feature = LOOK_AROUND.test(detail) ? 'Look-around' : BACK_REFERENCE.test(detail) ? 'A back-reference' : null;
    throw new UserError(
      feature
        ? `${feature} is not supported, because patterns are matched in linear time (RE2 syntax). Write it without one.`
        : `This is not a regular expression in RE2 syntax: ${clip(detail, 200)}. Put a \\ before a character that stands for itself.`,
    );
  }
}
