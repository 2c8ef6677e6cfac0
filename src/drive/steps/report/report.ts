import { text } from '../../../config/parsing.js';
import { summaryLines } from '../../../report/index.js';
import { parseJson } from '../../../system/index.js';
import { type Keys, required, several } from '../../schema/keys.js';
import type { CommonStep } from '../../schema/workflow.js';
import { fillText } from '../../templates/fill-templates.js';
import { findTemplates } from '../../templates/find-templates.js';
import { type StepType, succeeded, withoutPreparations } from '../step-type.js';
import { summarise } from './summarise.js';

interface ReportStep extends CommonStep {
  sections: { title: string; show: string[] }[];
}

const SECTION_KEYS = {
  title: required('Its heading', text('a title')),
  show: {
    ...several('Texts with templates. A lone template whose value is a list gives a line for each item', text('text')),
    required: true,
  },
} satisfies Keys;

const KEYS = {
  sections: { description: 'The parts of the summary', holds: { keys: SECTION_KEYS }, list: true, required: true },
} satisfies Keys;

export const reportStep: StepType<ReportStep> = {
  description: "Sums up earlier steps for the terminal, the run's page and the pull request",
  keys: KEYS,

  read(at, common, { uses }) {
    if (common.forEach) at.get('forEach').report('A run has one summary. Remove this, and show the list in a section.');
    const list = at.get('sections');
    if (list.items().length === 0) list.report('Give it at least one section, with a "title" and what to "show".');
    const sections = list.mappings('a section: a mapping with a "title" and "show"').map((section) => {
      section.mapping(Object.keys(SECTION_KEYS));
      const show = section.get('show');
      if (show.items().length === 0) show.report('Say what the section shows, such as {{steps.NAME.output}}.');
      uses.texts.push(section.get('title'), ...show.items());
      return { title: SECTION_KEYS.title.read(section.get('title')) ?? '', show: SECTION_KEYS.show.read(show) };
    });
    return { ...withoutPreparations(at, common), sections };
  },

  traits: () => ({ changes: 'none' }),

  async perform({ context: { redactor }, step, values }) {
    const valueOf = async (written: string): Promise<unknown> => {
      const filled = await redactor.text(fillText(written, values));
      const parsed = findTemplates(written)[0]?.written === written ? parseJson(filled) : null;
      return typeof parsed === 'object' && parsed !== null ? parsed : filled;
    };
    const sections = await Promise.all(
      step.sections.map(async ({ title, show }) => ({
        title: await redactor.text(fillText(title, values)),
        values: await Promise.all(show.map(valueOf)),
      })),
    );
    const summary = summarise(sections);
    return { ...succeeded(summaryLines(summary).join('\n')), summary };
  },
};
