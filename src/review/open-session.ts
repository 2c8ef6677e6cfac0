import { type Usage, addUsage, noUsage } from '../models/model.js';
import type { Shared } from './prepare-shared.js';
import type { Session } from './session.js';

interface Listening {
  session: Session;
  read: string[];
  notices: Set<string>;
  usage: Map<string, Usage>;
  progress: (text: string) => void;
}

/** One lens's session, and the record of what its conversations read, noticed and cost. */
export function openSession({ plan, sources, budget }: Shared, lens: string): Listening {
  const progress = (text: string): void => plan.onProgress({ kind: 'lens', lens, text });
  const heard: Omit<Listening, 'session'> = { read: [], notices: new Set(), usage: new Map(), progress };
  const session: Session = {
    sources,
    budget,
    contextTokens: plan.config.budget.contextTokens,
    signal: plan.stop.signal,
    onCall(description) {
      heard.read.push(description);
      progress(description);
    },
    onUsage: (more, { name }) => heard.usage.set(name, addUsage(heard.usage.get(name) ?? noUsage(), more)),
    onNotice: (text) => heard.notices.add(text),
  };
  return { ...heard, session };
}
