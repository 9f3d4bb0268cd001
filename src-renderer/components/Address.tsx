const LONGEST_TAIL = 28;

/** Text that gives way in the middle when it does not fit, since a URL's end says most. */
export function Address({ text }: { text: string }) {
  const cut = Math.max(text.lastIndexOf('/', text.length - 2), text.length - LONGEST_TAIL, 0);
  return (
    <span className="address">
      <span className="clipped">{text.slice(0, cut)}</span>
      {text.slice(cut)}
    </span>
  );
}

/** A start URL as people say it. */
export const siteName = (url: string): string => url.replace(/^https?:\/\/|\/$/g, '');
