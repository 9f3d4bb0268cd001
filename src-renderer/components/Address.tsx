const TAIL = 18;

/** Text that gives way in the middle when it does not fit, since a URL's end says most. */
export function Address({ text }: { text: string }) {
  const cut = text.length > 1.5 * TAIL ? text.length - TAIL : text.length;
  return (
    <span className="address">
      <span className="clipped">{text.slice(0, cut)}</span>
      {text.slice(cut)}
    </span>
  );
}

/** A start URL as people say it. */
export const siteName = (url: string): string => url.replace(/^https?:\/\/|\/$/g, '');
