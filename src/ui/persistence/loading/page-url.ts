export const hasShareLink = (): boolean => location.hash.startsWith("#ringside");

export const getQueryParameter = (name: string): string | null =>
  new URLSearchParams(location.search).get(name);

/** Returns the page's URL without its query and fragment. */
export const getPageUrl = (): string => location.origin + location.pathname;

export const getWorkspaceUrl = (id: string): string => `${getPageUrl()}?w=${id}`;
