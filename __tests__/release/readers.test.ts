// Version 1 of two stored formats, down to fields that no command prints. This is the only file of the folder that
// imports src/: its imports may follow the code, and its samples never change.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { readJournal } from '../../src/drive/journal/journal.js';
import { decodeMemory } from '../../src/review/memory/encode-memory.js';
import { tempDir } from '../support/temp-dir.js';

const MEMORY_1 =
  'vVJNa9wwEP0rw5wSUBOcpIe6pzbXHHsLC5Glt2vVtuRIo90ui/97Gbsp9FAIPfQw8AaN5n0wFz4il5Ait43hHtZzyw+w/j3FhjOOASd4bi/c2QJuuXv4iPcU/wtfkZTP3HJp2PAAhYPCUqfJri+PPdwAf8OGfU7zrNqed4vhfYg+xEPh9vny1qjsoBLu959s4+5UVK6j2ujDynWbEaLk5KtD+ZBxRBblUxBECbsxuQGZDUuQ9evXrDzUWTeQ9KAMyWcaU5pJeit0soW2TVBPXfK651sPKnYCvazzL+TsOP4xSx2crQUUhAqiEKzr6XvqSE7BQS3PVnqNJ7vb14qKGylseAwR3DZ3hhH90++mBL863aJ9rUm0tScbZNN8VRC9ofvrz2zYpWkKovHtDOMYPKLD1pV6OKDIekaxjqNh/HDIs2i+RWyWX6TNpkWXsC3n6Ghfo9OPtB9r6a+u6cKGif4mYuHdsmj8iF/k/xzdsuwMuzGV7ZIMzzl1b7jDPmVsrpef';

const JOURNAL_1 = `{"type":"started","version":1,"workflow":"tick","base":"b0","branch":"main","isolation":"none","steps":[{"name":"build","dependsOn":[]},{"name":"verify","dependsOn":["build"]}],"at":1000}
{"type":"attempt-started","step":"build","at":1100}
{"type":"step-completed","step":"build","start":"b0","work":"c1","output":"built","result":"c1","touched":["a.js"],"at":1200}
{"type":"attempt-started","step":"verify","at":1300}
{"type":"step-rejected","step":"verify","output":"red","backTo":"build","feedback":"A test failed","counts":true,"at":1400}
{"type":"rewound","at":1500}
{"type":"attempt-started","step":"build","at":1600}
{"type":"step-parked","step":"build","start":"c1","work":"c2","output":"","reason":"Which port?","at":1700}
{"type":"ended","status":"parked","reason":"Which port?","at":1800}
{"type":"answered","step":"build","by":"alice","answer":"81","at":9000}
`;

test("version 1 of a lens's memory in a comment", () => {
  expect(decodeMemory(MEMORY_1)).toMatchObject({
    head: '4ead'.repeat(10),
    reviewed: { key: 'k1' },
    findings: [
      { finding: { id: '3f9a1c2e', severity: 'blocker', path: 'src/queue.ts', quote: 'await retry(send, 3);' } },
    ],
  });
});

test("version 1 of a run's journal", async () => {
  const dir = tempDir();
  writeFileSync(join(dir, 'journal.jsonl'), JOURNAL_1);
  const { state } = await readJournal(dir);
  expect(state).toMatchObject({ status: 'interrupted', branch: 'main', result: 'c1', durationMs: 800 });
  expect(state.steps.get('build')).toMatchObject({
    attempts: 2,
    rounds: 1,
    work: 'c2',
    feedback: 'A test failed',
    answers: [{ answer: '81' }],
  });
});
