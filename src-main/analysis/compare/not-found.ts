/** Says how a former page is missing, as the rest of a sentence. `shownTarget` is where it redirects to, if it does. */
export const describeNotFound = (shownTarget: string | undefined): string =>
  shownTarget === undefined ? 'returns 404' : `redirects to ${shownTarget}, which returns 404`;
