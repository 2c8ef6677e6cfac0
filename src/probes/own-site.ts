/** Where the repository is on the web, as `github.com/owner/name` in lower case; null if its remote does not say. */
export function ownSite(remoteUrl: string | undefined): string | null {
  const [, host, name] =
    /^(?:\w+:\/\/)?(?:[^@/]+@)?([\w-]+\.[\w.-]+)(?::\d+)?[:/](.+?)(?:\.git)?\/?$/.exec(remoteUrl ?? '') ?? [];
  return host && name ? `${host}/${name}`.toLowerCase() : null;
}
