/** A narrow graph stands beside the rest, and a wide one above it. */
export const RUN_STYLE = `
.outcome { margin-top: .6rem }
#summary h3 { margin-top: .8rem }
.told { margin: .3rem 0; padding-left: 1.2rem; list-style: disc; overflow-wrap: anywhere }
.reason { white-space: pre-wrap }
.columns { display: flex; flex-wrap: wrap; gap: 0 1.5rem }
#graph { flex: 1 1 auto; min-width: 0 }
#graph + div { flex: 100 1 30rem; min-width: 0 }

.graph { display: block; margin: auto }
.graph marker { fill: var(--muted) }
.graph .edge { fill: none; stroke: var(--muted); stroke-width: 1.1; marker-end: url(#arrow) }
.graph rect { fill: var(--wash); stroke: var(--tone); stroke-opacity: .45 }
.graph a:hover rect { stroke-opacity: 1 }
.graph text { fill: var(--muted); font-size: 11.5px }
.graph .name { fill: var(--ink); font: 600 12.5px var(--mono); font-variant-ligatures: none }
.graph .mark { fill: var(--tone); font-size: 14px; font-weight: 700; text-anchor: middle }

.chart { display: grid; grid-template-columns: fit-content(30%) minmax(0, 1fr) auto; gap: 0 1rem; padding: .75rem 1rem;
  border: 1px solid var(--line); border-radius: 8px; background: var(--card); list-style: none }
.chart li { display: grid; grid-column: 1 / -1; grid-template-columns: subgrid; align-items: center }
.chart li > span:first-child { line-height: 1.25; padding: .2rem 0 }
.chart svg { width: 100%; height: 28px; overflow: visible }
.chart line { stroke: var(--line) }
.chart rect { fill: var(--tone); stroke: var(--card) }
.chart rect:is(.bad, .warn, .quiet) { fill: var(--wash); stroke: var(--tone); stroke-dasharray: 4 2 }
.axis { display: flex; grid-column: 2; justify-content: space-between; margin-top: .2rem; font-size: .75rem }

/* On a phone a name has a line of its own, above its bars. */
@media (max-width: 40rem) {
  .chart { grid-template-columns: minmax(0, 1fr) auto }
  .chart li > span:first-child:not(.axis) { grid-column: 1 / -1; padding: .3rem 0 0 }
  .axis { grid-column: 1 }
}

.step { margin-bottom: .5rem; border: 1px solid var(--line); border-radius: 8px; background: var(--card) }
.step > summary { padding: .5rem .9rem }
.step > summary::marker { color: var(--muted) }
.step > summary > * { display: inline; margin-left: .6rem }
.step > summary > .badge { display: inline-block; min-width: 5.2rem; margin-left: .3rem; text-align: center }
.step > div { padding: 0 .9rem .9rem; scroll-margin-top: 4rem; outline-offset: -2px }
.step > div > * { margin-top: 0 }
.step > div > * + * { margin-top: .6rem }
@media (max-width: 40rem) { :is(.step > summary, .attempt > summary, .attempt) > .muted { display: block; margin: .15rem 0 0 } }
.label { margin-bottom: .2rem; color: var(--muted); font-size: .75rem; font-weight: 600 }
.part > .callout, .attempt > div > .callout:first-child { margin-top: 0 }
.files { padding: 0; list-style: none }
.files .muted { display: inline-block; min-width: 4rem; font-size: .75rem }
.attempt { padding-top: .5rem; border-top: 1px solid var(--line) }
.attempt h4 { display: inline }
.attempt h4, .attempt .badge { margin-right: .6rem }
.attempt > summary::marker { color: var(--muted) }
.attempt.bare { padding-left: .95rem }
.attempt > div { margin-top: .5rem; padding-left: .95rem }
.attempt > div > * + * { margin-top: .6rem }
.text-box .scroll { max-height: 16rem; border: 0; background: var(--sunk) }
/* Reversed, so that a long log starts at its end. */
.log .scroll { display: flex; flex-direction: column-reverse; max-height: 28rem; border: 0; background: var(--sunk) }
@media print { :is(.log, .text-box) .scroll { max-height: none } }
`;
