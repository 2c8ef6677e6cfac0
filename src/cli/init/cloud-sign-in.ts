import { type ModelSpec, PROVIDERS, modelName } from '../../models/index.js';

/** A shipped workflow that signs in to the model's cloud with OIDC, in place of its keys. Other models need no change. */
export function withSignIn(workflow: string, spec: ModelSpec): string {
  const oidc = PROVIDERS.get(spec.provider)?.cloud?.oidc;
  if (!oidc) return workflow;
  const indented = (indent: string, lines: string[]): string => lines.map((line) => `${indent}${line}\n`).join('');
  const signIn = [
    `- uses: ${oidc.action}`,
    "  continue-on-error: true # a fork's run cannot sign in; the next step then says what happens",
    '  with:',
    ...Object.entries(oidc.inputs).map(([input, variable]) => `    ${input}: \${{ vars.${variable} }}`),
  ];
  const env = ['  env:', ...Object.entries(oidc.env).map(([name, value]) => `    ${name}: '${value}'`)];
  return workflow
    .replace(/^ +[\w-]+-api-key:.*\r?\n/gm, '')
    .replace(/^( +)statuses: write.*\r?\n/m, (line, indent: string) => `${line}${indent}id-token: write # to sign in\n`)
    .replace(
      /^( +)- uses: .*\r?\n/m,
      (line, indent: string) => indented(indent, signIn) + line + indented(indent, env),
    );
}

/** What is left to do before that workflow can sign in. */
export function signInSteps(spec: ModelSpec): string[] | undefined {
  const oidc = PROVIDERS.get(spec.provider)?.cloud?.oidc;
  return (
    oidc && [
      oidc.setUp,
      `Enable ${modelName(spec)} there. Then add these variables, in Settings > Secrets and variables > Actions, or:`,
      ...Object.values(oidc.inputs).map((variable) => `  gh variable set ${variable}`),
    ]
  );
}
