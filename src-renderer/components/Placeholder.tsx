import type { ReactNode } from 'react';

/** What a screen shows in place of its content: nothing yet, nothing at all, or an error and a way on. */
export function Placeholder({
  title,
  text,
  isError,
  children,
}: {
  title?: string;
  text: string;
  isError?: boolean;
  children?: ReactNode;
}) {
  return (
    <div className="placeholder" role={isError ? 'alert' : 'status'}>
      {title && <h2>{title}</h2>}
      <p className="soft">{text}</p>
      {children}
    </div>
  );
}
