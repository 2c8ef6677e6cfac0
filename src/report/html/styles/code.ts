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
