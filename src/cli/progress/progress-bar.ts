import { duration } from '../../report/index.js';
import type { Environment } from '../../system/index.js';
import { type ProgressStream, isLive } from './live-lines.js';

interface ProgressBar {
  update: (done: number, total: number) => void;
  stop: () => void;
}

const CELLS = 20;
const ERASE = '\r\x1b[K';

/** One line that is redrawn on a terminal; elsewhere, a line for each tenth. */
export function createProgressBar(stream: ProgressStream, env: Environment): ProgressBar {
  const live = isLive(stream, env);
  const startedAt = Date.now();
  let tenth = -1;
  return {
    update(done, total) {
      const filled = Math.floor((done / total) * CELLS);
      const left = done < 3 ? '' : ` · about ${duration(((Date.now() - startedAt) / done) * (total - done))} left`;
      const text = `${done}/${total}${left}`;
      const line = `${'█'.repeat(filled)}${'░'.repeat(CELLS - filled)} ${text}`;
      if (live) stream.write(ERASE + line.slice(0, (stream.columns || 80) - 1));
      else if (Math.floor((done / total) * 10) > tenth) stream.write(`${text}\n`);
      tenth = Math.floor((done / total) * 10);
    },
    stop() {
      if (live) stream.write(ERASE);
    },
  };
}
