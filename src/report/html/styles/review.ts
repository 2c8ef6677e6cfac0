/**
 * On a wide screen findings stand in the margin, the first of each group level with its lines. Every other card, and on
 * a narrow screen every card, repeats its own lines, so that going to it always shows them.
 */
export const REVIEW_STYLE = `
.masthead { display: flex; flex-wrap: wrap; align-items: baseline; justify-content: space-between; gap: 0 1rem }
nav a + a { margin-left: 1rem }
.lenses { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(15rem, 100%), 1fr)); gap: .75rem;
  margin-top: 1.1rem }
.lens { padding: .65rem .9rem; border: 1px solid var(--line); border-radius: 8px; background: var(--card) }
.lens .heading { justify-content: space-between }
.lens h2 { font-size: .9375rem }
.lens > :nth-child(n + 3) { margin-top: .4rem }
.lead { display: block; margin: .6rem 0; padding: .6rem .8rem; border: 1px solid var(--line);
  border-left: 4px solid var(--tone); border-radius: 8px; background: var(--card); color: inherit; text-decoration: none }
.lead strong { color: var(--info); text-decoration: underline }
.lead .place, .lead .why { display: block; margin-top: .25rem }

.toolbar, fieldset, .stepper, label { display: flex; flex-wrap: wrap; align-items: center; gap: .4rem }
.toolbar { gap: .5rem 1.5rem; margin: -.5rem -.5rem .25rem; padding: .5rem; background: var(--page) }
fieldset { min-width: 0; padding: 0; border: 0 }
legend { float: left; padding: 0 .2rem 0 0; color: var(--muted) }
label, button { padding: .2rem .65rem; border: 1px solid var(--line); border-radius: 6px; background: var(--card);
  color: inherit; font: inherit; cursor: pointer }
label:hover, button:enabled:hover, .index a:hover { background: var(--sunk) }
button:disabled { color: var(--muted); cursor: default }
input { accent-color: var(--ink) }
kbd { margin-left: .2rem; color: var(--muted) }
.stepper { margin-left: auto }
#position { margin-right: .4rem }

.index { max-height: 19rem; overflow: auto; margin-bottom: 1rem; padding: 0; border: 1px solid var(--line);
  border-radius: 8px; background: var(--card); list-style: none }
.index:not(:has(li:not([hidden]))) { display: none }
.index li:not([hidden]) ~ li { border-top: 1px solid var(--line) }
.index a { display: grid; grid-template-columns: 4.4rem minmax(0, 1fr); align-items: baseline; justify-items: start;
  gap: 0 .6rem; padding: .4rem .9rem; color: inherit; text-decoration: none; outline-offset: -2px }
.index a > code { grid-column: 2 }
.index span > .badge { margin-left: .5rem }

.file { margin-bottom: .75rem }
.file > summary { display: flex; flex-wrap: wrap; align-items: baseline; gap: 0 .7rem; position: relative;
  padding: .5rem .9rem .5rem 2rem; border: 1px solid var(--line); border-radius: 8px; background: var(--card) }
.file > summary::-webkit-details-marker { display: none }
.file > summary::before { content: ''; position: absolute; top: 1rem; left: .85rem; width: .4rem; height: .4rem;
  border: solid var(--muted); border-width: 0 1.5px 1.5px 0; rotate: -45deg }
.file[open] > summary { border-radius: 8px 8px 0 0 }
.file[open] > summary::before { rotate: 45deg }
.size { margin-left: auto; font: .78rem var(--mono); white-space: nowrap }
.size > span { color: var(--tone) }
.diff { padding-bottom: 6px; border: 1px solid var(--line); border-top: 0; border-radius: 0 0 8px 8px;
  background: var(--card) }

.spot { display: flex; flex-direction: column }
.code { display: contents }
.lines { order: -1 }
.finding { margin: .6rem; padding: .75rem 1rem; border: 1px solid var(--line); border-left: 4px solid var(--tone);
  border-radius: 8px; background: var(--card); scroll-margin-top: .75rem }
.finding:focus { outline: 2px solid var(--info); outline-offset: 2px }
.finding > * + * { margin-top: .5rem }
.finding h4 { font-size: .9688rem; line-height: 1.35 }
.finding h5 { margin-top: .85rem; color: var(--muted); font-size: .6875rem; font-weight: 600; letter-spacing: .06em;
  text-transform: uppercase }
.finding h5 + * { margin-top: .25rem }
:is(.finding, .lens, .notices, .index span, .plain) :not(pre, .when, .row) > code, .index span > code {
  padding: .05rem .25rem; border-radius: 4px; background: var(--sunk); font-size: .88em }
.about { color: var(--muted); font-size: .8125rem }
.about .badge { margin-right: .25rem }
.place { font: .78rem/1.5 var(--mono) }
.finding > .place { margin-top: .3rem }
.own-lines { overflow: hidden; border: 1px solid var(--line); border-radius: 6px }
.own-lines .row { grid-template-columns: 0 5ch 2ch minmax(0, 1fr) }
.proof { padding: .6rem .75rem .75rem; border: 1px solid var(--line); border-radius: 6px }
.proof > h5 { margin-top: 0; color: var(--ink) }
.caption { display: flex; align-items: baseline; justify-content: space-between; gap: .5rem; margin: .6rem 0 .25rem;
  color: var(--muted); font-size: .8125rem }
.copy { flex: none; padding: .1rem .5rem; font-size: .75rem }
.step pre span { display: block }
.settle { color: var(--muted); font-size: .8125rem }
.settle p + p { margin-top: .25rem }
.rule, .when, .when code { color: var(--muted); font: .72rem/1.6 var(--mono) }
.evidence, .time-line { padding: 0; list-style: none }
.evidence li + li { margin-top: .4rem }
.time-line li { position: relative; margin-left: .3rem; padding: 0 0 .45rem 1rem; line-height: 1.4 }
.time-line li::before { content: ''; position: absolute; inset: .6rem auto -.6rem 0; border-left: 1px solid var(--muted) }
.time-line li::after { content: ''; position: absolute; top: .28rem; left: -4px; width: 7px; height: 7px;
  border: 1px solid var(--muted); border-radius: 50%; background: var(--card) }
.time-line .when { display: block }
.time-line .now { padding-bottom: 0 }
.time-line .now::before { content: none }
.time-line .now::after { border-color: var(--tone); background: var(--tone) }
.reading { margin: .25rem 0 .75rem }

@media (max-width: 30rem) { legend { width: 100% } kbd { display: none } .index { max-height: 32rem } }
@media screen and (width < 50rem) {
  body:has(.stepper) { padding-bottom: 4.5rem }
  html { scroll-padding-bottom: 3.5rem }
  .stepper { position: fixed; inset: auto 0 0; z-index: 2; padding: .4rem .75rem; border-top: 1px solid var(--line);
    background: var(--page) }
  .stepper #position { margin-right: auto }
  .stepper button { padding: .45rem .9rem }
}
@media (min-width: 50rem) {
  .finding { scroll-margin-top: 8rem }
  fieldset { flex-wrap: nowrap; overflow-x: auto; white-space: nowrap }
  .toolbar { position: sticky; top: 0; z-index: 2 }
  summary, .scroll, section { scroll-margin-top: 4rem }
  .index a { grid-template-columns: 4.4rem minmax(0, 1fr) fit-content(40%) }
  .index a > code { grid-column: 3 }
}
@media screen and (min-width: 68rem) {
  .margined { --margin: clamp(25rem, 35vw, 31rem); padding-right: calc(var(--margin) + 1rem) }
  .spot { display: grid; grid-template: 'code cards' / minmax(0, 1fr) var(--margin); align-items: start;
    gap: 0 calc(1rem + 1px); margin-right: calc(-1rem - 1px - var(--margin)) }
  .code { display: block; grid-area: code; position: sticky; top: 8rem }
  .finding { margin: 0 0 .75rem }
  .lead, .finding:first-child .own-lines { display: none }
}
@media print { .toolbar, .lead { display: none } .index { max-height: none } }
`;

/** The rows of a diff, and the colours of highlight.js's classes. */
export const CODE_STYLE = `
.row { position: relative; display: grid; grid-template-columns: 6ch 6ch 3ch minmax(0, 1fr);
  font: .78rem/1.65 var(--mono) }
.row > span { color: var(--muted); text-align: right; white-space: nowrap; -webkit-user-select: none; user-select: none }
.row > span:nth-child(3) { text-align: center }
.row > code { min-height: 1.65em; padding: 0 .75rem 0 4ch; text-indent: -4ch; white-space: pre-wrap }
.added { background: var(--good-wash) }
.removed { background: var(--bad-wash) }
.flag { position: absolute; inset: 0 auto 0 0; border-left: 4px solid var(--tone) }
.flag.lit { right: 0; z-index: 1; background: color-mix(in srgb, var(--ink) 11%, transparent); pointer-events: none }
.gap { padding: .2rem .9rem; background: var(--sunk); color: var(--muted); font-size: .75rem }
.far > .gap { background: var(--info-wash); color: var(--info); outline-offset: -2px }
.gap.cut { background: var(--warn-wash); color: var(--warn) }
@media (max-width: 40rem) {
  .row { grid-template-columns: 5ch 5ch 2ch minmax(0, 1fr); font-size: .7rem }
  .row > code { padding: 0 .25rem 0 2ch; font-size: inherit; text-indent: -2ch; tab-size: 2 }
}

.hljs-comment, .hljs-quote, .hljs-meta { color: var(--muted) }
.hljs-keyword, .hljs-doctag, .hljs-name, .hljs-selector-tag, .hljs-bullet { color: var(--keyword) }
.hljs-string, .hljs-regexp, .hljs-code, .hljs-link { color: var(--string) }
.hljs-number, .hljs-literal, .hljs-symbol, .hljs-type, .hljs-built_in { color: var(--literal) }
.hljs-title, .hljs-section, .hljs-attr, .hljs-attribute, .hljs-selector-class { color: var(--name) }
.hljs-subst { color: var(--ink) }
`;
