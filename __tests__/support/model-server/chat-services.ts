// What particular services add to Chat Completions, and refuse. A model's name picks one, as in `compatible:gemini`.
import { isDeepStrictEqual } from 'node:util';
import { Refusal, refuseIf } from './rules.js';

const SIGNED = { extra_content: { google: { thought_signature: 'c2ln' } } };
const detail = (fields) => ({ type: 'reasoning.text', format: 'v1', index: 0, ...fields });
const ENCRYPTED = { type: 'reasoning.encrypted', id: 'r1', data: 'ZGF0YQ==', index: 0 };
const callers = (raw) => raw.messages.filter((message) => message.tool_calls);

function refuseWith(condition, status, message, shape) {
  if (condition) throw new Refusal(message, status, shape(message));
}

const SERVICES = {
  gemini: {
    onCall: SIGNED,
    check(raw) {
      const refuse = (condition, text) =>
        refuseWith(condition, 400, text, (message) => [{ error: { code: 400, status: 'INVALID_ARGUMENT', message } }]);
      refuse(JSON.stringify(raw.tools ?? []).includes('multipleOf'), 'Unknown name "multipleOf" at \'tools[0]\'');
      refuse(
        raw.tools && raw.response_format,
        "Function calling with a response mime type: 'application/json' is unsupported",
      );
      const calls = callers(raw).flatMap((message) => message.tool_calls);
      const isSigned = (call) => isDeepStrictEqual(call.extra_content, SIGNED.extra_content);
      refuse(!calls.every(isSigned), 'Function call is missing a thought_signature.');
    },
  },
  openrouter: {
    thinking: [{ text: 'Hm' }, { text: 'Hm' }, { signature: 'c2ln' }]
      .map((fields) => ({ reasoning_details: [detail(fields)] }))
      .concat({ reasoning_details: [ENCRYPTED] }),
    check(raw) {
      const whole = [detail({ text: 'HmHm', signature: 'c2ln' }), ENCRYPTED];
      const isLost = callers(raw).some((message) => !isDeepStrictEqual(message.reasoning_details, whole));
      refuseWith(isLost, 400, 'Reasoning details must be preserved', (text) => ({
        error: { code: 400, message: 'Provider returned error', metadata: { raw: text } },
      }));
    },
  },
  mistral: {
    thinking: [{ content: [{ type: 'thinking', thinking: [{ type: 'text', text: '{"findings":[1]}' }] }] }],
    check(raw) {
      for (const key of ['stream_options', 'reasoning_effort']) {
        refuseWith(key in raw, 422, 'Extra inputs are not permitted', (msg) => ({
          object: 'error',
          message: { detail: [{ type: 'extra_forbidden', loc: ['body', key], msg, input: raw[key] }] },
        }));
      }
      const roles = raw.messages.map(({ role }) => role).join();
      refuseIf(roles.includes('tool,user'), "Unexpected role 'user' after role 'tool'");
    },
  },
  ollama: {
    thinking: [{ reasoning: 'Let me ' }, { reasoning: 'see.' }],
    check: (raw) =>
      refuseIf(
        callers(raw).some((message) => message.reasoning !== 'Let me see.'),
        'Thinking was lost',
      ),
  },
  /** It refuses the very field that it writes. */
  groq: {
    thinking: [{ reasoning: 'Hm.' }],
    check: (raw) =>
      refuseIf(
        raw.messages.some((message) => message.reasoning),
        "property 'reasoning' is unsupported",
      ),
  },
  /** A gateway that never says what it dislikes. */
  terse: { check: (raw) => refuseIf(raw.reasoning_effort || raw.response_format, 'Bad request') },
};

export const serviceOf = (raw) => SERVICES[raw.model.replace(/^gemini-.*/, 'gemini')] ?? {};
