import { Graph, layout } from '@dagrejs/dagre';
import { plural } from '../../../system/index.js';
import { statusMarks } from '../../drive/render-run.js';
import type { StepReport } from '../../drive/run-report.js';
import { duration } from '../../phrases.js';
import { plainLine } from '../../sanitise/plain-text.js';
import { type Markup, dotted, markup } from '../markup.js';
import { scrolling } from '../parts.js';
import { stepAnchor, tones } from './run-details.js';

type Direction = 'LR' | 'TB';

interface Point {
  x: number;
  y: number;
}

/** A box's centre and size. */
interface Place extends Point {
  width: number;
  height: number;
}

interface Drawing {
  width: number;
  height: number;
  boxes: { step: StepReport; place: Place }[];
  /** The paths. */
  arrows: string[];
}

const BOX = { width: 184, height: 48 };
/** A longer name goes on in further lines, which make its box taller. */
const NAME_LINE = { characters: 19, height: 15 };
/** Past these, laying it out takes seconds, and nobody could read it. */
const MOST = { steps: 100, dependencies: 300 };
/** What fits across a laptop's screen. */
const WIDEST = 1200;
const MARGIN = 20;

/** The steps and what each waits for. A box leads to its step. */
export function stepGraph(steps: readonly StepReport[]): Markup {
  const dependencies = steps.flatMap(({ dependsOn }) => dependsOn).length;
  if (steps.length > MOST.steps || dependencies > MOST.dependencies) {
    return markup`<p class="muted">The graph is too large to draw. Each step below names those that it waits for.</p>`;
  }
  const drawing = bestDrawing(steps);
  const arrows = drawing.arrows.map((path) => markup`<path class="edge" d="${path}"/>`);
  const boxes = drawing.boxes.map(({ step, place }, i) => box(step, i, place));
  return scrolling(
    'The graph of steps',
    markup`<svg class="graph" width="${drawing.width}" height="${drawing.height}">
      <marker id="arrow" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="6" markerHeight="6" orient="auto">
      <path d="M0 0L8 4L0 8z"/></marker>${arrows}${boxes}</svg>`,
  );
}

/** One column fits beside the logs, and on a phone. Any other graph runs across if it can. */
function bestDrawing(steps: readonly StepReport[]): Drawing {
  const down = laidOut(steps, 'TB');
  if (down.width < 2 * BOX.width) return down;
  const across = laidOut(steps, 'LR');
  return across.width <= Math.max(WIDEST, down.width) ? across : down;
}

function laidOut(steps: readonly StepReport[], rankdir: Direction): Drawing {
  const anchors = new Map(steps.map(({ name }, i) => [name, stepAnchor(i)]));
  const edges = steps.flatMap(({ dependsOn }, i) =>
    dependsOn.flatMap((name) => anchors.get(name) ?? []).map((from) => ({ from, to: stepAnchor(i) })),
  );
  const graph = new Graph();
  graph.setGraph({
    rankdir,
    nodesep: 16,
    edgesep: 12,
    ranksep: rankdir === 'LR' ? 48 : 40,
    marginx: MARGIN,
    marginy: MARGIN,
  });
  for (const [i, { name }] of steps.entries())
    graph.setNode(stepAnchor(i), { ...BOX, height: BOX.height + (nameLines(name).length - 1) * NAME_LINE.height });
  for (const { from, to } of edges) graph.setEdge(from, to, {});
  layout(graph);

  function arrow({ from, to }: { from: string; to: string }): string {
    // Only an arrow that passes other boxes needs the points between its ends.
    const via: Point[] = graph.edge(from, to).points.slice(1, -1);
    const [start, end] = [side(graph.node(from), rankdir, 1), side(graph.node(to), rankdir, -1)];
    return curve(start, [...(via.length > 1 ? via : []), end], rankdir);
  }
  return {
    width: Math.ceil(graph.graph().width),
    height: Math.ceil(graph.graph().height),
    boxes: steps.map((step, i) => ({ step, place: graph.node(stepAnchor(i)) })),
    arrows: edges.map(arrow),
  };
}

/** The middle of the side of a box by which arrows leave (1) or arrive (-1). */
function side({ x, y, width, height }: Place, direction: Direction, sign: 1 | -1): Point {
  return direction === 'LR' ? { x: x + (sign * width) / 2, y } : { x, y: y + (sign * height) / 2 };
}

/** It passes each point in the direction of the graph. */
function curve(start: Point, points: readonly Point[], direction: Direction): string {
  const at = ({ x, y }: Point): string => `${x.toFixed(1)} ${y.toFixed(1)}`;
  const bends = points.map((to, i) => {
    const from = points[i - 1] ?? start;
    const halfway = direction === 'LR' ? { x: (from.x + to.x) / 2 } : { y: (from.y + to.y) / 2 };
    return `C${at({ ...from, ...halfway })} ${at({ ...to, ...halfway })} ${at(to)}`;
  });
  return `M${at(start)}${bends.join('')}`;
}

function box({ name, status, attempts, durationMs }: StepReport, index: number, { x, y, height }: Place): Markup {
  const facts = dotted(status, attempts > 0 && duration(durationMs), attempts > 1 && `×${attempts}`);
  const corner = `${Math.round(x - BOX.width / 2)} ${Math.round(y - height / 2)}`;
  const lines = nameLines(name).map(
    (line, i) => markup`<tspan x="32" y="${21 + i * NAME_LINE.height}">${line}</tspan>`,
  );
  return markup`<a href="#${stepAnchor(index)}" class="${tones[status]}"><g transform="translate(${corner})">
    <title>${dotted(name, status, plural(attempts, 'attempt'))}</title>
    <rect width="${BOX.width}" height="${height}" rx="8"/>
    <text class="mark" x="17" y="${height / 2 + 5}">${statusMarks[status].glyph}</text>
    <text class="name">${lines}</text>
    <text x="32" y="${height - 11}">${facts}</text></g></a>\n`;
}

/** A line ends after a `-` or `_` where it can. */
function nameLines(name: string): string[] {
  const most = NAME_LINE.characters;
  return plainLine(name).match(new RegExp(`.{1,${most}}$|.{1,${most - 1}}[-_]|.{1,${most}}`, 'gu')) ?? [''];
}
