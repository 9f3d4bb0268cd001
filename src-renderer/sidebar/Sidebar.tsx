import './sidebar.css';
import { Plus } from 'lucide-react';
import { plural } from '../../src-shared/format';
import type { Session } from '../../src-shared/session';
import { hrefOf, NEW_CRAWL } from '../app/route';
import { siteName } from '../components/Address';
import { StatusMark } from '../components/marks';
import logo from '../logo.svg';

const day = new Intl.DateTimeFormat(undefined, { day: 'numeric', month: 'short' });
const time = new Intl.DateTimeFormat(undefined, { timeStyle: 'short' });

function when(iso: string): string {
  const date = new Date(iso);
  return (date.toDateString() === new Date().toDateString() ? time : day).format(date);
}

export function Sidebar({ sessions, currentId }: { sessions: Session[]; currentId: number | undefined }) {
  return (
    <nav className="sidebar" aria-label="Crawls">
      <div className="brand">
        <img src={logo} alt="" width={22} height={22} />
        Silkmap
      </div>
      <a className="button" href={NEW_CRAWL}>
        <Plus /> New crawl
      </a>
      <ul>
        {sessions.map(({ id, startUrl, startedAt, status, progress }) => (
          <li key={id}>
            <a href={hrefOf({ sessionId: id })} aria-current={id === currentId ? 'page' : undefined} title={startUrl}>
              <span className="line">
                <strong className="clipped">{siteName(startUrl)}</strong>
                <time dateTime={startedAt}>{when(startedAt)}</time>
              </span>
              <span className="line">
                <StatusMark status={status} />
                <span>{plural(progress.fetched, 'page')}</span>
              </span>
            </a>
          </li>
        ))}
      </ul>
    </nav>
  );
}
