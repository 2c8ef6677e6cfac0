version: 1
lenses: [maintainability, history, structure, migrations]
models:
  maintainability: none
  history: none
  structure: compatible:structure
  migrations: compatible:migrations
  correctness: anthropic:some-model
  security: openai
  challenge: compatible:challenger
ignore: ['vendor/**', '!vendor/ours/**']
context: docs/rfc-*.md
rules:
  history/reintroduces-revert: { severity: blocker }
  history/undoes-fix: { severity: concern, recentDays: 14 }
  history/missed-companion: { severity: note, support: 5, confidence: 0.8 }
  history/false-reference: { severity: on }
  history/hotspot: { severity: true, minFixes: 3 }
  structure/boundary: &blocks { severity: blocker }
  structure/broken-import: *blocks
  structure/import-cycle: { <<: *blocks, maxFiles: 100 }
  structure/duplicate: { severity: concern, minLines: 10 }
  structure/file-size: { severity: blocker, maxLines: 60 }
  structure/generated-edit: { severity: concern }
  structure/gate-edit: { severity: concern }
  maintainability/swallowed-error: { severity: concern }
  maintainability/weakened-test: { severity: concern }
  maintainability/complexity: { severity: concern, maxComplexity: 6 }
  maintainability/stale-reference: { severity: concern }
  maintainability/lost-exec-bit: { severity: concern }
  maintainability/conflict-marker: *blocks
  maintainability/secret: *blocks
boundaries: [{ from: 'kernel/**', deny: ['sdk/**'], reason: The kernel knows no product }]
generated: [{ path: api/client.js, from: [api/schema.yaml] }]
verify: [sh test.sh]
waivers: [{ id: 69806a3b, reason: It is one table }]
budget: { tokens: 1_200_000, minutes: 10, contextTokens: 64000 }
prices: [{ model: 'compatible:structure', input: 3, cached: 0.3, output: 15 }]
