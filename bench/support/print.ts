import { availableParallelism, cpus, loadavg } from 'node:os';

export function printRow(...cells: (string | number)[]): void {
  console.log(`| ${cells.join(' | ')} |`);
}

/** Starts a Markdown table. */
export function printHead(...titles: string[]): void {
  printRow(...titles);
  printRow(...titles.map(() => '---'));
}

export function printMachine(): void {
  const load = loadavg()[0]?.toFixed(1);
  console.log(`${availableParallelism()} × ${cpus()[0]?.model}, load ${load}, Node ${process.version}\n`);
}

/** The word for a target's outcome. A miss is also the benchmark's exit code. */
export function judge(met: boolean): string {
  if (!met) process.exitCode ||= 1;
  return met ? 'met' : 'missed';
}

export const inSeconds = (seconds: number): string => `${seconds.toFixed(2)} s`;
export const inMegabytes = (megabytes: number): string => `${megabytes.toFixed(0)} MB`;
export const inTimes = (ratio: number): string => `${ratio.toFixed(2)}×`;
