# yaml-language-server: $schema=https://raw.githubusercontent.com/acme/review-swarm/main/schemas/config.json

# Read from the base branch, so an edit counts once it is merged. Every key is optional.
version: 1

# Rule files and decision records that models read, besides CONTRIBUTING.md.
context: ["docs/adr/*.md"]

# Listed, and not reviewed.
ignore: ["third_party/**"]

# What drive runs to verify a change. A review runs nothing.
verify: ["npm test"]
