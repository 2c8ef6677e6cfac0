/**
 * Text that every match of a secretlint rule holds. These rules' patterns name all the letters of Unicode, so compiling
 * them takes far longer than scanning a change. A rule that is not here always runs.
 */
export const RULE_HINTS: Readonly<Record<string, RegExp>> = {
  '1password': /ops_/,
  anthropic: /sk-ant-api/,
  databricks: /dapi/,
  docker: /dckr_pat_/,
  figma: /figd_/,
  github: /gh[pousr]_|github_pat_/,
  gitlab: /glpat-/,
  grafana: /gl(c|sa)_/,
  groq: /gsk_/,
  'hashicorp-vault': /hv[sbr]\./,
  huggingface: /hf_/,
  linear: /lin_api_/,
  notion: /ntn_/,
  npm: /npm_|_authToken=|:x-oauth-basic@/,
  sendgrid: /SG\./,
  shopify: /shp(pa|ca|at|ss)_/,
  vercel: /vc[piark]_/,
};
