import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { fillCommand } from '../../../src/drive/templates/fill-templates.js';
import { seeded } from '../../support/seeded.js';
import { cleanEnv, tempDir } from '../../support/temp-dir.js';

const cwd = tempDir();

function run(command, values) {
  const { argv, env } = fillCommand(command, new Map(Object.entries(values)));
  const result = spawnSync(argv[0], argv.slice(1), {
    cwd,
    env: cleanEnv({ LC_ALL: 'C.UTF-8', ...env }),
    encoding: 'utf8',
  });
  expect([result.error, result.stderr, readdirSync(cwd)]).toEqual([undefined, '', []]);
  return result.stdout;
}

const SHOW = `printf '<%s>'`;
const word = (value) => `<${value}>`;

/** Each prints what its function returns. None has a `;`, which bash 5.2 loses after a here-document in `$(...)`. */
const PLACES = [
  [`${SHOW} {{v}}`, word],
  [`${SHOW} a{{ v }}b{{v}}`, (v) => `<a${v}b${v}>`],
  [`${SHOW} "it's {{v}}x"`, (v) => `<it's ${v}x>`],
  [`${SHOW} '"$a {{v}}x'`, (v) => `<"$a ${v}x>`],
  [`${SHOW} $'\\t\\'{{v}}\\t'`, (v) => `<\t'${v}\t>`],
  [`${SHOW} \\'{{v}}\\" \\{{v}} "\\{{v}}" '\\{{v}}'`, (v) => `<'${v}"><${v}><\\${v}><\\${v}>`],
  [`${SHOW} '{"a":{{v}}}' a#{{v}}`, (v) => `<{"a":${v}}><a#${v}>`],
  [`${SHOW} \${none:-{{v}}} "\${none:-'{{v}}'}" \${none:-'{{v}}'}`, (v) => `<${v}><'${v}'><${v}>`],
  [`x={{v}}z\n${SHOW} "\${x#{{v}}}" "\${x#'{{v}}'}" \${#none} {{v}}`, (v) => `<z><z><0><${v}>`],
  [`# it's {{nothing}}\n${SHOW} {{v}} # "`, word],
  [`list=({{v}} "{{v}}")\n${SHOW} "\${list[@]}"`, (v) => `<${v}><${v}>`],
  [`case {{v}} in {{v}}) ${SHOW} {{v}} ;; (*) echo no ;; esac`, word],
  [`[[ {{v}} == {{v}} && (1 -eq 1) ]] && ${SHOW} {{v}}`, word],
  [`((x = 1 << 2))\n${SHOW} $((x << 1)) {{v}}`, (v) => `<8><${v}>`],
  [`${SHOW} "$((printf %s {{v}}) && echo .)"`, (v) => `<${v}.>`],
  [`cat <<<{{v}}`, (v) => `${v}\n`],
  [`cat <<END\n'{{v}}' "{{v}}" \\$a $(${SHOW} {{v}})\nEND`, (v) => `'${v}' "${v}" $a <${v}>\n`],
  [`cat <<'END'\n$a \`b\` \\ {{v}} \\{{v}} \\\nEND`, (v) => `$a \`b\` \\ ${v} \\${v} \\\n`],
  [`cat <<-"E D"\n\t$a {{v}}\n\tREVIEW_SWARM_END\n\tE D`, (v) => `$a ${v}\nREVIEW_SWARM_END\n`],
  [`cat <<\\A && cat <<B\nit's $a\nA\n{{v}}\nB\n${SHOW} {{v}}`, (v) => `it's $a\n${v}\n<${v}>`],
  [`sh -c 'printf "<%s>" "$1"' sh {{v}}`, word],
];

/** Each prints what the command in it prints, then a full stop. */
const WRAPPERS = [
  (inner) => `printf %s "$( ${inner}\nprintf .)"`,
  (inner) => `out=$( ${inner}\nprintf .)\nprintf %s "$out"`,
  (inner) => `cat <( ${inner}\nprintf .)`,
  (inner) => `( ${inner}\nprintf . )`,
  (inner) => `f() {\n${inner}\nprintf .\n}\nf`,
  (inner) => `printf %s "\`${inner.replace(/[\\`]/g, '\\$&')}\nprintf .\`"`,
];

const SYNTAX = [
  ...`'"\`\\$*?~#;&|<>(){}[]! \t\n\r\x01\x7f-`.split(''),
  'END',
  '\nEND\n',
  '$(touch made)',
  '`touch made`',
  '{{v}}',
  '$HOME',
];
const value = fc.string({ unit: fc.oneof(fc.constantFrom(...SYNTAX), fc.string({ unit: 'grapheme', maxLength: 2 })) });

describe('against bash', () => {
  test.each(PLACES)('a value stays one word in %j', (command, shown) => {
    for (const v of ['', `a  * 'b' "c" \\ $(touch made) \`touch made\`\nEND\n{{v}} é`]) {
      expect(run(command, { v })).toBe(shown(v));
    }
  });

  test('any value, in any run of places, at any depth', () => {
    const places = fc.array(fc.constantFrom(...PLACES), { minLength: 1, maxLength: 3 });
    const wrappers = fc.array(fc.constantFrom(...WRAPPERS), { maxLength: 3 });
    fc.assert(
      fc.property(places, wrappers, value, (chosen, around, v) => {
        const command = around.reduce((inner, wrap) => wrap(inner), chosen.map(([text]) => text).join('\n'));
        // Bash itself misreads some of these nestings, with no template in them.
        fc.pre(
          spawnSync('bash', ['--norc', '-c', command.replace(/\{\{ ?v ?\}\}/g, 'x')], { cwd, env: cleanEnv() }).stderr
            .length === 0,
        );
        expect(run(command, { v })).toBe(chosen.map(([, shown]) => shown(v)).join('') + '.'.repeat(around.length));
      }),
      seeded(100),
    );
  });

  test('a value larger than one variable arrives whole, and programs still start', () => {
    const v = `a${'😀 é\n'.repeat(60_000)}`;
    expect(run('cat <<END\n{{v}}\nEND\necho $LINENO {{w}}', { v, w: 'w' })).toBe(`${v}\n4 w\n`);
  });

  test('arithmetic takes a whole number', () => {
    expect(run('a=(x y z); [[ {{n}} -gt 1 ]] && echo $(({{n}} + 1)) ${a[{{n}}]}', { n: '2' })).toBe('3 z\n');
  });

  test('an option is an ordinary word outside [[ ]]', () => {
    expect(run(`[[ 1 -lt 2 ]] && ${SHOW} -lt {{v}}`, { v: 'a b' })).toBe('<-lt><a b>');
  });
});

test('whatever the command, the script does not depend on the value', () => {
  const piece = fc.constantFrom(...SYNTAX, '$(', '${', '<<', 'case', 'a');
  fc.assert(
    fc.property(fc.string({ unit: piece, maxLength: 30 }), (command) => {
      const filled = (v) => fillCommand(command.replaceAll('{{a}}', ''), new Map([['v', v]])).argv;
      expect(filled('1')).toEqual(filled('2'));
    }),
    seeded(2000),
  );
});

test.each([
  'echo $(({{v}}))',
  'echo "$(( "{{v}}" + 1 ))"',
  'echo $[{{v}}]',
  'for ((i = 0; i < {{v}}; i++)); do :; done',
  'if [[ a && ("{{v}}" -eq 1) ]]; then :; fi',
  'echo ${a[{{v}}]}',
  'echo "${a:1:{{v}}}"',
  'a[{{v}}]=1',
  'let x={{v}}',
  'declare -i x={{v}}',
  'cat <<END\n$(({{v}}))\nEND',
])('refuses other text in arithmetic: %j', (command) => {
  expect(() => run(command, { v: 'a[$(touch made)]' })).toThrow(/stands in arithmetic.*not a whole number/);
});

test.each([
  'eval echo {{v}}',
  `trap 'rm {{v}}' EXIT`,
  `timeout 5 /bin/sh -ec 'echo {{v}}'`,
  'x=$(bash -o pipefail -c "echo {{v}}")',
  `bash <<'END'\necho {{v}}\nEND`,
  'bash <<< "echo {{v}}"',
  'sh >log 2>&1 <<END\necho {{v}}\nEND',
])('refuses a place that runs the value: %j', (command) => {
  expect(() => run(command, { v: 'a' })).toThrow(/would run its value as code/);
});

test('refuses a value that bash cannot be given', () => {
  expect(() => run('echo {{v}}', { v: 'a\0b' })).toThrow(/NUL byte/);
  expect(() => run('echo {{v}}', { v: 'a'.repeat(800_000) })).toThrow(/768 KiB.*through a file/);
});
