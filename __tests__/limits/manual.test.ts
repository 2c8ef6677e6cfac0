import { readFileSync } from 'node:fs';
import { expect, test } from '@jest/globals';
import { CALLS_AT_ONCE } from '../../src/cli/mcp/create-server.js';
import { MAX_FINDINGS_IN_TEXT } from '../../src/cli/mcp/review-tool.js';
import { MAX_EXTENDED_FILES, MAX_EXTENDS_DEPTH } from '../../src/config/extends/read-layers.js';
import { MAX_SOURCE_BYTES } from '../../src/config/source.js';
import * as yaml from '../../src/config/yaml/check-yaml-size.js';
import { MOST_KEPT, NOTE_CHARACTERS } from '../../src/drive/memory/format.js';
import { MOST_DRAFTS_AT_ONCE } from '../../src/drive/memory/record-run.js';
import { OUTPUT_CHARACTERS } from '../../src/drive/runner/run-attempts.js';
import * as stepLog from '../../src/drive/runner/step-log.js';
import { MAX_BODY_BYTES } from '../../src/drive/serve/read-body.js';
import { MAX_QUEUED } from '../../src/drive/serve/tasks.js';
import * as values from '../../src/drive/templates/fill-templates.js';
import { MAX_STEPS } from '../../src/drive/workflow/read-inputs.js';
import { CHANGE_LIMITS, FULL_HEAP_BYTES } from '../../src/git/change/change-limits.js';
import { MAX_MESSAGE_BYTES } from '../../src/git/message-file.js';
import { MAX_FILE_BYTES } from '../../src/git/objects/read-blobs.js';
import * as syntax from '../../src/languages/syntax/parse.js';
import { MAX_OUTPUT_BYTES } from '../../src/models/agents/run-agent.js';
import * as reply from '../../src/models/protocols/reply-limits.js';
import * as lineHistory from '../../src/probes/history/line-history/read-line-history.js';
import { MAX_VERSIONS } from '../../src/probes/maintainability/secret/secret.js';
import { MAX_COMPARED_LINES } from '../../src/probes/structure/duplicate/duplicate.js';
import { MAX_PATTERN_FINDINGS } from '../../src/probes/team/pattern.js';
import { MAX_QUESTION_CHARACTERS } from '../../src/publish/disputes/parse-commands.js';
import { MAX_GUEST_REPLIES } from '../../src/publish/disputes/replies.js';
import * as remarks from '../../src/review/dossier/render-remarks.js';
import { MAX_QUOTE_CHARACTERS } from '../../src/review/grounding/find-quote.js';
import { MAX_CITATIONS } from '../../src/review/grounding/ground-finding.js';
import { MAX_IMPORT_BYTES } from '../../src/review/imports/read-linter-file.js';
import { MAX_FINDINGS } from '../../src/review/lens/parse-answer.js';
import { COMMAND_LIMITS } from '../../src/sandbox/isolation/limits.js';
import { KEPT_CHARACTERS } from '../../src/sandbox/shell.js';
import { MAX_GLOB_CHARACTERS } from '../../src/system/match-globs.js';

const page = readFileSync(new URL('../../docs/limits.md', import.meta.url), 'utf8');

function amountOf(text) {
  const [number, unit] = text.replaceAll(',', '').split(' ');
  return parseFloat(number) * ({ KiB: 2 ** 10, MiB: 2 ** 20, GiB: 2 ** 30 }[unit] ?? 1);
}

test('every number in the manual is the one in the code', () => {
  const rows = page
    .split('\n')
    .map((line) => line.split('|').map((cell) => cell.trim()))
    .filter(([, , value = '']) => /^\d/.test(value));
  expect(Object.fromEntries(rows.map(([, limit, value]) => [limit, amountOf(value)]))).toEqual({
    'Files, skipped ones included': CHANGE_LIMITS.listedFiles,
    'Files to read': CHANGE_LIMITS.readFiles,
    'Text of those files, before and after': CHANGE_LIMITS.bytes,
    'Lines of those files, before and after': CHANGE_LIMITS.lines,
    'Commit messages': CHANGE_LIMITS.logBytes,
    'One file': MAX_FILE_BYTES,
    'One line': MAX_FILE_BYTES,
    'Characters of a file whose syntax is read': syntax.MAX_CHARACTERS,
    'Characters of a minified file whose imports are read': syntax.MAX_MINIFIED_CHARACTERS,
    'Characters in its average line': syntax.MINIFIED.perLine,
    'Earlier versions of files searched for secrets': MAX_VERSIONS,
    'Added lines searched for copies': MAX_COMPARED_LINES,
    "A linter's output": MAX_IMPORT_BYTES,
    Size: MAX_SOURCE_BYTES,
    'Depth of lists and mappings': yaml.MAX_YAML_DEPTH,
    Aliases: yaml.MAX_YAML_ALIASES,
    'Keys and values, with aliases written out': yaml.MAX_YAML_VALUES,
    'Text, with aliases written out': yaml.MAX_YAML_CHARACTERS,
    'Characters in a path pattern': MAX_GLOB_CHARACTERS,
    'Files that a config extends': MAX_EXTENDED_FILES,
    'Depth of `extends`': MAX_EXTENDS_DEPTH,
    'Findings of one pattern': MAX_PATTERN_FINDINGS,
    'Steps in a workflow file': MAX_STEPS,
    'Characters of one comment that a lens reads': remarks.MAX_REMARK_CHARACTERS,
    'Tokens of comments that a lens reads': remarks.MAX_REMARKS_TOKENS,
    'Characters in a question': MAX_QUESTION_CHARACTERS,
    'Replies to people without write access': MAX_GUEST_REPLIES,
    'Its text, or one event of its stream': reply.MAX_REPLY_BYTES,
    'Its whole stream': reply.MAX_STREAM_BYTES,
    'All that an agent CLI prints in a review': MAX_OUTPUT_BYTES,
    'Tool calls': reply.MAX_TOOL_CALLS,
    Findings: MAX_FINDINGS,
    'Commits, and pieces of evidence, in a finding': MAX_CITATIONS,
    'Characters in a quote': MAX_QUOTE_CHARACTERS,
    'All that it prints': COMMAND_LIMITS.outputBytes,
    'Processes at once': COMMAND_LIMITS.processes,
    "Memory, as a share of the machine's": COMMAND_LIMITS.memoryPercent,
    '`/tmp`, `/var/tmp` and `/dev/shm`, as such a share': COMMAND_LIMITS.temporaryPercent,
    'What it writes to its workspace, build folder and home': COMMAND_LIMITS.writtenBytes,
    'Files that it writes there': COMMAND_LIMITS.writtenFiles,
    'Space that it leaves free on that disk, at least': COMMAND_LIMITS.freeBytes,
    'Room for files that it leaves there, at least': COMMAND_LIMITS.freeFiles,
    'Processes and threads': COMMAND_LIMITS.threads,
    'The file of `--message`, without its diff': MAX_MESSAGE_BYTES,
    'Calls of one MCP tool at once': CALLS_AT_ONCE,
    'Findings in the text of `review`': MAX_FINDINGS_IN_TEXT,
    'Commits in an answer of `history`': lineHistory.MAX_LINE_COMMITS,
    'Its reverts from elsewhere in the file': lineHistory.MAX_OTHER_REVERTS,
    'Records of runs': MOST_KEPT.runs,
    Claims: MOST_KEPT.claims,
    'Accepted notes': MOST_KEPT.notes,
    Drafts: MOST_KEPT.drafts,
    'Drafts from a run, each time it stops': MOST_DRAFTS_AT_ONCE,
    'Rejected drafts that are recognised': MOST_KEPT.rejected,
    'Characters in a note': NOTE_CHARACTERS,
    "A request's body": MAX_BODY_BYTES,
    'Tasks that wait for their turn': MAX_QUEUED,
    'Characters in its log': stepLog.MOST_CHARACTERS,
    'Characters of the end, logged after that cut': stepLog.END_CHARACTERS,
    'Characters that `verification` sees': KEPT_CHARACTERS,
    'Characters in `output` and `{{steps.NAME.output}}`': OUTPUT_CHARACTERS,
    'Values filled into one command': values.MAX_BYTES,
  });
  expect(amountOf(/a heap of (\S+ MiB)/.exec(page)[1])).toBe(FULL_HEAP_BYTES);
});
