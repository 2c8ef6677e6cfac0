import { clip, messageOf } from '../../system/index.js';
import { compileSchema } from '../schema/compile-schema.js';
import type { WorkflowDraft } from './read-draft.js';

/** Reports each `output` that is not a schema, and each `outputFallback` that does not fit its own. */
export async function checkOutputs({ workflows }: WorkflowDraft): Promise<void> {
  for (const { at, output } of workflows.flatMap(({ steps }) => steps).flatMap(({ uses }) => uses.outputs)) {
    const validate = await compileSchema(output.schema).catch((error: unknown) => {
      const said = messageOf(error).replace(/^(strict mode|schema is invalid): /, '');
      const [first = ''] = said.replace(/^data\//, '').split(', data');
      const hint = /"type":(\[[^\]]*)?null/.test(JSON.stringify(output.schema))
        ? " As a type, 'null' needs quotes."
        : '';
      at.get('output').report(`This is not a valid JSON Schema: ${clip(first, 300)}.${hint}`);
    });
    const faults = validate && output.fallback !== undefined ? validate(output.fallback) : [];
    if (faults.length > 0) at.get('outputFallback').report(`This does not fit "output": ${faults.join('; ')}.`);
  }
}
