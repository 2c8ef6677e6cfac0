export interface MarkdownOptions {
  /** In UTF-16 code units, which are never fewer than the characters that GitHub counts in a comment. */
  maxLength?: number;
  /** In bytes of UTF-8, which is how a job summary is measured. */
  maxBytes?: number;
  /** Such as `https://github.com/o/r`. Makes links of locations and commits. */
  blobUrl?: string;
}
