import satisfies from 'semver/functions/satisfies.js';

/** What one advisory says about one package. All of it is a scanner's text, and so untrusted. */
export interface Advisory {
  id: string;
  /** Its CVE numbers. */
  aliases: string[];
  title: string;
  /** In lower case, or empty. */
  severity: string;
  package: string;
  ecosystem: string;
  /** The file in which the scanner found the package, as a path on its own machine. Null if it does not say. */
  source: string | null;
  /** A semver range. Null if it cannot be read. */
  affected: string | null;
  /** The versions that it names as fixed. Null if the report has only the affected range. */
  fixed: string[] | null;
  withdrawn: boolean;
}

export function isAffected(version: string, range: string | null): boolean {
  return range !== null && satisfies(version, range, { includePrerelease: true });
}
