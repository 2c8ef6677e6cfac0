import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { Extractor, ExtractorConfig } from '@microsoft/api-extractor';

const hideInfo = (message) => (message.handled = message.logLevel === 'info');

/** The library's types in one file, so that an installed copy needs no other package. */
export function declarations(root) {
  mkdirSync(join(root, '.cache'), { recursive: true });
  const folder = mkdtempSync(join(root, '.cache', 'types-'));
  const [entry, result] = [join(folder, 'index.d.ts'), join(folder, 'whole.d.ts')];
  try {
    const emit = [
      '--noEmit',
      'false',
      '--declaration',
      '--emitDeclarationOnly',
      '--rootDir',
      'src',
      '--outDir',
      folder,
    ];
    execFileSync(join(root, 'node_modules/.bin/tsc'), emit, { cwd: root, stdio: 'inherit' });
    const compilerOptions = { module: 'nodenext', lib: ['es2023'], types: ['node'], skipLibCheck: true };
    const config = ExtractorConfig.prepare({
      configObject: {
        projectFolder: root,
        mainEntryPointFilePath: entry,
        compiler: { overrideTsconfig: { compilerOptions, files: [entry] } },
        dtsRollup: { enabled: true, untrimmedFilePath: result },
        newlineKind: 'lf',
      },
      packageJsonFullPath: join(root, 'package.json'),
    });
    if (!Extractor.invoke(config, { messageCallback: hideInfo }).succeeded)
      throw new Error('The type declarations could not be joined.');
    return readFileSync(result);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
