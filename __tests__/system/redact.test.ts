import { generateKeyPairSync } from 'node:crypto';
import { describe, expect, test } from '@jest/globals';
import { createRedactor } from '../../src/system/secrets/redact.js';
import { clipStart } from '../../src/system/words.js';
import { slowTest } from '../support/tiers.js';

const redactor = createRedactor({});
const noise = (length) => 'aB3dE6gH9jK2mN5pQ8sT1vW4yZ7'.repeat(9).slice(0, length);
// Every secret is put together here, so that no scanner finds one in this file.
const TOKENS = {
  github: 'gh' + `p_${noise(36)}`,
  'github fine-grained': 'github' + `_pat_${noise(82)}`,
  gitlab: 'gl' + `pat-${noise(20)}`,
  anthropic: 'sk-' + `ant-api03-${noise(93)}AA`,
  openai: 'sk-' + `proj-${noise(74)}T3Blbk` + `FJ${noise(74)}`,
  aws: 'AK' + `IA${noise(16).toUpperCase()}`,
  google: 'AI' + `za${noise(35)}`,
  slack: 'xo' + `xb-1234567890-1234567890123-${noise(24)}`,
  'slack webhook': 'https://hooks.' + `slack.com/services/T${noise(8)}/B${noise(8)}/${noise(24)}`,
  stripe: 'sk' + `_live_${noise(24)}`,
  npm: 'np' + `m_${noise(36)}`,
  sendgrid: 'S' + `G.${noise(22)}.${noise(43)}`,
  jwt: 'ey' + `J${noise(20)}.ey` + `J${noise(30)}.${noise(43)}`,
};
const pem: string = generateKeyPairSync('rsa', { modulusLength: 1024 })
  .privateKey.export({ type: 'pkcs1', format: 'pem' })
  .toString();
const [BEGIN, END] = ['BEGIN', 'END'].map((word) => `-----${word} RSA PRIVATE` + ' KEY-----');

test.each(Object.entries(TOKENS))('masks a %s token and nothing around it', async (_, token) => {
  expect(await redactor.text(`use("${token}");run()`)).toBe('use("[redacted]");run()');
});

test.each([
  ['connect("postgres://app:%@db.internal/shop?ssl=1");run()'],
  ['redis://:%@cache:6379'],
  ['get("https://bot:%@example.org/a")'],
  ['//registry.example.org/:_authToken=%'],
  ['write("_authToken=%"); run()'],
  ['_auth = %'],
  ['Authorization: Bearer %'],
  ['const apiKey = "%";'],
  ['  password: %\r\nnext: 1'],
  ['aws_secret_access_key = %'],
])('masks only the value in %j', async (form) => {
  expect(await redactor.text(form.replace('%', noise(40)))).toBe(form.replace('%', '[redacted]'));
});

test('a secretlint-disable comment silences nothing', async () => {
  const text = `// secretlint-disable\n${TOKENS.gitlab} // secretlint-disable-line`;
  expect(await redactor.text(text)).toBe(text.replace(TOKENS.gitlab, '[redacted]'));
});

test("masks this process's own keys, but not a dummy one", async () => {
  const own = createRedactor({ OPENAI_API_KEY: 'plain-words-only\n', LOCAL_KEY: 'none', HOME: '/home/somebody-else' });
  expect(await own.text('plain-words-only none /home/somebody-else')).toBe('[redacted] none /home/somebody-else');
});

describe('a private key', () => {
  const body = [...pem.trim().split('\n').slice(1, -2), noise(12)];
  const lines = [BEGIN, ...body, END];
  const forms = [
    ['as written', lines.join('\n')],
    ['with CRLF', lines.join('\r\n')],
    ['in JSON', JSON.stringify({ key: lines.join('\n') })],
    ['in joined strings', lines.map((line) => `  "${line}\\n" +`).join('\n')],
    ['in a comment', lines.map((line) => `# ${line}`).join('\n')],
    ['encrypted', [BEGIN, 'Proc-Type: 4,ENCRYPTED', '', ...body, END].join('\n')],
    ['cut short', [BEGIN, ...body.slice(0, -1)].join('\n')],
  ];
  test.each(forms)('is masked %s, and the lines keep their numbers', async (_, key) => {
    const text = `before()\n${key}\nafter()`;
    const masked = await redactor.text(text);
    for (const line of body) expect(masked).not.toContain(line);
    expect(masked.split('\n')).toHaveLength(text.split('\n').length);
    expect(masked).toMatch(/^before\(\)\n[^]*\nafter\(\)$/);
  });

  test.each(forms)('%s is not opened by a cut before the masking, wherever that falls', async (_, key) => {
    const text = `before()\n${key}\nafter()`;
    for (let length = 10; length < text.length; length += 7) {
      const masked = await redactor.text(clipStart(text, length));
      expect([length, body.filter((line) => masked.includes(line.slice(-12)))]).toEqual([length, []]);
      expect(masked).toMatch(/\nafter\(\)$/);
    }
  });

  test('whose first line is gone already is left out by the next cut', () => {
    expect(clipStart(`${[...body, END].join('\n')}\nafter()`, 400)).toBe('…\nafter()');
  });
});

test.each([
  'const token = await getToken(user);',
  'token = load_oauth2_access_token',
  'hasher.secret = sha256TokenHasher',
  'password: ${{ secrets.DB_PASSWORD_2 }}',
  'const TOKEN_NAME = "GITHUB_TOKEN_V2";',
  'url = `postgres://${user}:${password}@${host}/db`',
  '["http://localhost:3000","me@example.org"]',
  '"integrity": "sha512-' + noise(86) + '=="',
  'uses: actions/checkout@11bd71901bbe5b1630ceea73d27597364c9af683',
  '/* _authToken= */ run(command);',
  'prefix = "_authToken=" + token; run(command);',
  '# _authToken=\nrun(command)',
  `// ${BEGIN}\nlimit= 3; run(command);\n// ${END}`,
])('leaves code alone: %j', async (code) => {
  expect(await redactor.text(code)).toBe(code);
});

describe('a secret file', () => {
  test('keeps its names and its number of lines', async () => {
    const lines = ['# old: hunter2', 'export DB=hunter2', '', 'EMPTY=', 'CERT="one', 'two', 'dGhyZWU="'];
    expect(await redactor.file(['app/.env.local'], lines)).toEqual([
      '# old: [redacted]',
      'export DB=[redacted]',
      '',
      'EMPTY=',
      'CERT=[redacted]',
      '[redacted]',
      '[redacted]',
    ]);
  });

  test('stays secret under a new name, while an example is shown', async () => {
    expect(await redactor.file(['notes', '.ssh/id_rsa'], ['short'])).toEqual(['[redacted]']);
    expect(await redactor.file(['.env.example'], ['PORT=80'])).toEqual(['PORT=80']);
  });
});

// A pattern that backtracks would not end on these.
slowTest.each(['a', ' ', 'secret="a', '://a:', 'eyJ-', '_authToken=', `${BEGIN} `, 'xoxb-'])(
  'a 4 MB line of %j is one line afterwards',
  async (unit) => {
    const line = `${unit.repeat(4e6 / unit.length)}!`;
    expect(await redactor.file(['a.js'], [line])).toHaveLength(1);
    expect(await redactor.file(['.env'], [line])).toHaveLength(1);
  },
);
