import { useCallback, useSyncExternalStore } from "react";

export const DARK_MEDIA_QUERY = "(prefers-color-scheme: dark)";
/** Matches portrait and landscape. The style sheets duplicate this query. */
export const PHONE_MEDIA_QUERY = "(max-width: 760px), (pointer: coarse) and (max-height: 500px)";

/** Returns whether the media query matches, and re-renders when that changes. */
export function useMediaQuery(query: string): boolean {
  const subscribeToQuery = useCallback(
    (onChange: () => void) => {
      const mediaQueryList = matchMedia(query);
      mediaQueryList.addEventListener("change", onChange);
      return () => mediaQueryList.removeEventListener("change", onChange);
    },
    [query],
  );
  return useSyncExternalStore(subscribeToQuery, () => matchMedia(query).matches);
}
